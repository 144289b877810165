//! Connects QuickJS's ES module system to the loader in `js/loader/`.

use rquickjs::context::EvalOptions;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::prelude::{Func, List};
use rquickjs::{Ctx, Error, Function, Module, Object, Promise, Result, Value};

use super::errors::throw;
use super::function_text;
use super::units::export;
use crate::text::Text;
use crate::{places, typescript};

const LOADER: &str = "loader/esm";

pub fn define(native: &Object) -> Result<()> {
    native.set("evaluateScript", Func::from(evaluate_script))?;
    native.set("compileCommonJs", Func::from(compile_commonjs))?;
    native.set("evaluateModule", Func::from(evaluate_module))?;
    native.set("toJavaScript", Func::from(to_javascript))?;
    let original =
        |Text(path), line: u32, column: u32| places::original(&path, line, column).map(List);
    native.set("originalPlace", Func::from(original))?;
    native.set("outcome", Func::from(outcome))
}

/// What QuickJS calls for each `import`.
pub struct Hooks;

impl Resolver for Hooks {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        importer: &str,
        specifier: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        export::<Function>(ctx, LOADER, "resolveImport")?.call((specifier, importer))
    }
}

impl Loader for Hooks {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        id: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js>> {
        let Text(mut source) = export::<Function>(ctx, LOADER, "sourceOf")?.call((id,))?;
        let module = loop {
            let declare = || Module::declare(ctx.clone(), id, source.as_str());
            match function_text::omit_while(ctx, id, 0, declare) {
                Err(Error::Exception) => {
                    let error = ctx.catch();
                    let respell = export::<Function>(ctx, "loader/assertions", "respell")?;
                    Text(source) = respell.call((id, source, error))?;
                }
                declared => break declared?,
            }
        };
        export::<Function>(ctx, LOADER, "fillMeta")?.call::<_, ()>((id, module.meta()?))?;
        Ok(module)
    }
}

fn to_javascript<'js>(
    ctx: Ctx<'js>,
    Text(path): Text,
    Text(source): Text,
    should_run: Function<'js>,
) -> Result<String> {
    // If the question itself fails, loading the module will say why.
    let should_run = |specifier: &str, has_unmarked_types: bool| {
        should_run.call((specifier, has_unmarked_types)).unwrap_or(true)
    };
    typescript::to_javascript(&path, &source, should_run)
        .map_err(|fault| throw(&ctx, List((fault.message, fault.line))))
}

fn evaluate_script(ctx: Ctx<'_>, filename: String, Text(source): Text) -> Result<Value<'_>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(filename);
    ctx.eval_with_options(source, options)
}

fn compile_commonjs(ctx: Ctx<'_>, path: String, Text(body): Text) -> Result<Value<'_>> {
    const HEAD: &str = "(function (exports, require, module, __filename, __dirname) {";
    let wrapped = Text(format!("{HEAD}{body}\n}})"));
    let compile = || evaluate_script(ctx.clone(), path.clone(), wrapped);
    function_text::omit_while(&ctx, &path, HEAD.len() as i32, compile)
}

fn evaluate_module(
    ctx: Ctx<'_>,
    name: String,
    source: String,
) -> Result<List<(Promise<'_>, Object<'_>)>> {
    let (module, finished) = Module::declare(ctx, name, source)?.eval()?;
    Ok(List((finished, module.namespace()?)))
}

fn outcome(promise: Promise<'_>) -> Result<Option<Vec<Value<'_>>>> {
    Ok(promise.result().transpose()?.map(|value| vec![value]))
}
