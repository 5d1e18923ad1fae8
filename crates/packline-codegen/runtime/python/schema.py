"""What the generator supplies to the runtime. This file is not copied."""

# The text of the schema file that the module was generated from.
_SCHEMA = ""
