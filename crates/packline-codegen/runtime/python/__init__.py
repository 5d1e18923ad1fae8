"""The runtime of generated Python modules.

The generator copies the definitions that a schema needs into one module, and drops the imports
between these files. So they share one namespace with each other and with a schema's types:
a name is defined once, the standard library is imported by module, and what is not for users
starts with an underscore.
"""
