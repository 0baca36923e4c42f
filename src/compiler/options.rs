//! The compiler's options. The builder and the command share this one parser.

use std::fmt;
use std::path::PathBuf;

use clap::{Args, FromArgMatches};
use serde::Serialize;

use super::front::lexer::{self, Kind};
use super::spirv::TargetEnv;
use crate::error::{Result, bail, ensure, error};

/// The options of a [`Builder`](crate::Builder). They display as a string that parses to the same.
#[derive(Args, Clone, Debug, Default, Serialize)]
#[command(about = None, long_about = None, next_help_heading = "Compiler options")]
pub struct Options {
    /// Define a macro, as 1 if no value is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    pub(crate) defines: Vec<(String, String)>,
    /// Look for #include files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    #[serde(skip)]
    pub(crate) include_folders: Vec<PathBuf>,
    /// Optimise the SPIR-V: 0, 1 (the default) or 2. Only 2 may change float results
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(0..=2), overrides_with = "level")]
    pub(crate) level: Option<u8>,
    /// Keep file names and line numbers in the SPIR-V
    #[arg(short = 'g', overrides_with = "debug")]
    pub(crate) debug: bool,
    /// Run this function in place of main
    #[arg(long, value_name = "NAME", value_parser = parse_name, overrides_with = "entry")]
    pub(crate) entry: Option<String>,
    /// As #extension. A later one for the same name wins
    #[arg(long = "extension", value_name = "NAME=BEHAVIOUR", value_parser = parse_extension)]
    pub(crate) extensions: Vec<(String, String)>,
    /// The source is already preprocessed: only #version, #extension, #pragma and #line may appear
    #[arg(long, overrides_with = "no_preprocess")]
    pub(crate) no_preprocess: bool,
    /// Drop mediump, lowp and RelaxedPrecision
    #[arg(long, overrides_with = "high_precision")]
    pub(crate) high_precision: bool,
    /// Emit GLSL that keeps precision qualifiers: GLSL ES, or Vulkan GLSL for a Vulkan target
    #[arg(long, overrides_with = "precision_qualifiers")]
    pub(crate) precision_qualifiers: bool,
    /// Make &&, || and ?: evaluate both sides
    #[arg(long, overrides_with = "no_short_circuit")]
    pub(crate) no_short_circuit: bool,
    /// Emit short private names in GLSL, and no names in SPIR-V
    #[arg(long, overrides_with = "minify_names")]
    pub(crate) minify_names: bool,
    /// Emit GLSL with no spare white space
    #[arg(long, overrides_with = "minify_code")]
    pub(crate) minify_code: bool,
    /// The rules and SPIR-V version to emit and validate for [default: opengl4.5]
    #[arg(long, value_name = "ENV", overrides_with = "target_env")]
    pub(crate) target_env: Option<TargetEnv>,
    /// Fail on a texelFetch or buffer index that is out of range
    #[arg(long, overrides_with = "checked")]
    pub(crate) checked: bool,
}

impl Options {
    /// These options, and then those of a string that is split as a shell would.
    pub(crate) fn followed_by(&self, text: &str) -> Result<Self> {
        ensure!(!text.contains('\0'), Argument, "the options hold a NUL character");
        let more = shlex::split(text)
            .ok_or_else(|| error!(Argument, "the options end inside a quote or after a backslash"))?;
        let parser = Self::augment_args(clap::Command::new("options").no_binary_name(true).disable_help_flag(true));
        let parsed = parser
            .try_get_matches_from(self.words().into_iter().chain(more))
            .and_then(|matches| Self::from_arg_matches(&matches));
        parsed.map_err(|cause| {
            let text = cause.to_string();
            let message = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
            error!(Argument, "{}", message.replace("unexpected argument", "unknown option").trim_end_matches(" found"))
        })
    }

    pub(crate) fn define(&mut self, name: &str, value: &str) -> Result<()> {
        self.defines.push(checked_define(name, value)?);
        Ok(())
    }

    /// The macros, less those that a later one of the same name replaces.
    pub(crate) fn final_defines(&self) -> Vec<&(String, String)> {
        last_of_each(&self.defines, |name| name.split('(').next().unwrap_or_default())
    }

    pub(crate) fn target(&self) -> TargetEnv {
        self.target_env.unwrap_or_default()
    }

    fn words(&self) -> Vec<String> {
        let mut words: Vec<String> =
            self.final_defines().iter().map(|(name, value)| format!("-D{name}={value}")).collect();
        // A first `=` after the letter is not part of the value.
        let option_for = |folder: &PathBuf| if folder.to_string_lossy().starts_with('=') { "-I=" } else { "-I" };
        words.extend(self.include_folders.iter().map(|folder| format!("{}{}", option_for(folder), folder.display())));
        words.extend(self.level.map(|level| format!("-O{level}")));
        let extensions = last_of_each(&self.extensions, |name| name)
            .into_iter()
            .map(|(name, behaviour)| ("--extension", format!("{name}={behaviour}")));
        let others =
            [("--entry", self.entry.clone()), ("--target-env", self.target_env.map(|target| target.to_string()))];
        let valued = extensions.chain(others.into_iter().filter_map(|(option, value)| Some((option, value?))));
        words.extend(valued.flat_map(|(option, value)| [option.to_owned(), value]));
        let flags = [
            (self.debug, "-g"),
            (self.no_preprocess, "--no-preprocess"),
            (self.high_precision, "--high-precision"),
            (self.precision_qualifiers, "--precision-qualifiers"),
            (self.no_short_circuit, "--no-short-circuit"),
            (self.minify_names, "--minify-names"),
            (self.minify_code, "--minify-code"),
            (self.checked, "--checked"),
        ];
        words.extend(flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()));
        words
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A shell needs no quotes around `=` in an option, though shlex would add them.
        let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=./+".contains(&byte));
        let quote = |word: &String| {
            if is_plain(word) { word.clone() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
        };
        f.write_str(&self.words().iter().map(quote).collect::<Vec<_>>().join(" "))
    }
}

/// The last pair with each key, in order.
pub(crate) fn last_of_each(pairs: &[(String, String)], key: impl Fn(&str) -> &str) -> Vec<&(String, String)> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut kept: Vec<_> = pairs.iter().rev().filter(|pair| seen.insert(key(&pair.0))).collect();
    kept.reverse();
    kept
}

fn parse_name(text: &str) -> Result<String> {
    let mut tokens = lexer::tokens(text);
    ensure!(
        tokens.next().is_some_and(|token| token.kind == Kind::Word) && tokens.next().is_none(),
        Argument,
        "{text:?} is not a name"
    );
    Ok(text.into())
}

fn parse_define(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    checked_define(name, value)
}

/// A define becomes one line of GLSL, so nothing in it may end that line or swallow the next.
fn checked_define(name: &str, value: &str) -> Result<(String, String)> {
    match name.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        Some((bare, "")) => parse_name(bare).map(drop),
        Some((bare, parameters)) => {
            parameters.split(',').chain([bare]).try_for_each(|word| parse_name(word.trim_matches(' ')).map(drop))
        }
        None => parse_name(name).map(drop),
    }
    .map_err(|_| error!(Argument, "{name:?} is not a macro's name"))?;
    if value.contains(['\n', '\r', '\0'])
        || value.ends_with('\\')
        || lexer::tokens(value).any(|token| token.text == "/*")
    {
        bail!(
            Argument,
            "the value of the define {name} must be one line, with no open comment and no backslash at its end"
        );
    }
    Ok((name.into(), value.into()))
}

fn parse_extension(text: &str) -> Result<(String, String)> {
    match text.split_once('=') {
        Some((name, behaviour @ ("require" | "enable" | "warn" | "disable"))) => {
            Ok((parse_name(name)?, behaviour.into()))
        }
        _ => bail!(Argument, "the behaviour after = must be require, enable, warn or disable"),
    }
}
