//! The TypeScript back end.
//!
//! A module has the types, their codecs, the runtime pieces that it needs, and a `read$…` and a
//! `write$…` function for each type that the runtime has none for.

mod context;
mod fields;
mod read;
mod runtime;
mod syntax;
mod types;
mod write;

use crate::code::Code;
use crate::model::Model;
use context::{Context, Direction};
use packline_reflect::__plan::Id;

const HEADER: &str = "\
// Generated from a schema by `packline generate`. Do not edit.
/* eslint-disable */
";

/// The module for `model`.
pub fn generate(model: &Model) -> String {
    let runtime = runtime::load();
    let context = Context::new(model, &runtime);
    let (mut public, mut aliases) = (Code::new("  "), Code::new("  "));
    for (id, _) in model.named() {
        let (local, exported) = (context.type_name(id), context.exported_name(id));
        let export = if local == exported { "export " } else { "" };
        types::declare(&context, &mut public, id, export);
        public.line(format!(
            "{export}const {local}: PacklineCodec<{local}> = {};\n",
            codec(&context, id)
        ));
        if local != exported {
            aliases.line(format!("export {{ {local} as {exported} }};"));
        }
    }
    root(&context, &mut public);

    let mut functions = Code::new("  ");
    while let Some((direction, id)) = context.next_function() {
        match direction {
            Direction::Read => read::function(&context, &mut functions, id),
            Direction::Write => write::function(&context, &mut functions, id),
        }
    }
    let (public, aliases, functions) = (public.finish(), aliases.finish(), functions.finish());
    let runtime = runtime::print(&runtime, &[&*public, &functions].concat());
    format!("{HEADER}\n{public}{aliases}\n{runtime}{}\n", functions.trim_end())
}

fn codec(context: &Context<'_>, id: Id) -> String {
    let (read, write) = (context.reader(id), context.writer(id));
    format!("/* @__PURE__ */ codec({read}, {write}, {})", context.model.memory(id))
}

fn root(context: &Context<'_>, code: &mut Code) {
    let id = context.model.plan.root;
    let spelled = types::spell(context, id);
    if spelled != "Root" {
        code.line(format!("/** The type of a payload. */\nexport type Root = {spelled};"));
    }
    let codec = if context.model[id].name.is_some() { spelled } else { codec(context, id) };
    code.line(format!("export const root: PacklineCodec<Root> = {codec};"));
    code.line("export const encode: PacklineCodec<Root>[\"encode\"] = root.encode;");
    code.line("export const decode: PacklineCodec<Root>[\"decode\"] = root.decode;");
}
