//! Makes a target's seeds and dictionary as it starts, from the project's own docs, tests and readers, so that they
//! cannot go stale. They are written to `fuzz/corpus`, which git ignores.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use litrs::Literal;
use proc_macro2::{TokenStream, TokenTree};

const FUZZ: &str = env!("CARGO_MANIFEST_DIR");

/// In every dictionary: NaN and the largest `f32`, and both ends of `i64`.
const EXTREMES: [&[u8]; 4] =
    [&f32::NAN.to_le_bytes(), &f32::MAX.to_le_bytes(), &i64::MAX.to_le_bytes(), &i64::MIN.to_le_bytes()];

/// The dictionary has the short literals of the Rust files that match `readers`: their keys, words and magic numbers.
pub fn write(target: &str, seeds: impl IntoIterator<Item = impl AsRef<[u8]>>, readers: &[&str]) {
    let corpus = Path::new(FUZZ).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
    let entry = |word: Vec<u8>| {
        format!("\"{}\"\n", word.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
    };
    let words = literals(readers).into_iter().filter(|word| (2..=24).contains(&word.len()));
    fs::write(
        corpus.with_extension("dict"),
        words.chain(EXTREMES.map(Vec::from)).map(entry).collect::<String>(),
    )
    .unwrap();
}

/// The docs' TOML examples, and the strings with a key in them from the Rust files that match `tests`.
/// Most are only parts of a file.
pub fn snippets(tests: &[&str]) -> Vec<String> {
    let literals = literals(tests).into_iter().filter_map(|bytes| String::from_utf8(bytes).ok());
    let unescape =
        |text: String| if text.contains("{{") { text.replace("{{", "{").replace("}}", "}") } else { text };
    let mut snippets: Vec<_> = literals.filter(|text| text.contains(['=', ':'])).map(unescape).collect();
    for page in project_files("docs/*.md") {
        snippets.extend(page.split("```").filter_map(|block| block.strip_prefix("toml")).map(String::from));
    }
    snippets
}

/// The files in `BELFRY_CORPUS` that match `pattern`.
pub fn from_corpus(pattern: &str) -> Vec<Vec<u8>> {
    let Ok(corpus) = std::env::var("BELFRY_CORPUS") else {
        eprintln!("BELFRY_CORPUS is not set, so there are no seeds from {pattern}");
        return Vec::new();
    };
    files(&corpus, pattern).collect()
}

fn files(folder: &str, pattern: &str) -> impl Iterator<Item = Vec<u8>> + use<> {
    let paths = glob::glob(&format!("{}/{pattern}", glob::Pattern::escape(folder))).unwrap();
    paths.flatten().flat_map(fs::read)
}

fn project_files(pattern: &str) -> impl Iterator<Item = String> {
    files(FUZZ, &format!("../{pattern}")).flat_map(String::from_utf8)
}

fn literals(patterns: &[&str]) -> BTreeSet<Vec<u8>> {
    let sources = patterns.iter().flat_map(|pattern| project_files(pattern));
    let mut waiting: Vec<_> = sources.flat_map(|source| source.parse::<TokenStream>().unwrap()).collect();
    let mut found = BTreeSet::new();
    while let Some(token) = waiting.pop() {
        match token {
            TokenTree::Group(group) => waiting.extend(group.stream()),
            TokenTree::Literal(literal) => match Literal::parse(literal.to_string()) {
                Ok(Literal::String(text)) => _ = found.insert(text.value().into()),
                Ok(Literal::ByteString(bytes)) => _ = found.insert(bytes.value().into()),
                _ => {}
            },
            _ => {}
        }
    }
    found
}
