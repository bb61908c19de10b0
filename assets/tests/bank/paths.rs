//! Paths and globs, as people write them.

use std::fs;
use std::path::PathBuf;

use belfry_assets::Source;
use belfry_assets::bank::{BANK_SIZE, Bank};

use crate::rig::{Archive, assert_problems, files, source};

#[track_caller]
fn takes(stored: &[&str], glob: &str) -> Vec<&'static str> {
    let bank = Bank::parse(source("bank.toml", &format!("sound.it.takes = '{glob}'")), &Archive::of(stored));
    files(&bank.unwrap().entries[0].sound)
}

#[test]
fn a_glob_gives_files_in_natural_order() {
    let stored =
        ["s/a10.ogg", "s/a2.ogg", "s/A3.ogg", "s/._a2.ogg", "s/a.txt", "s/d.ogg/a1.ogg", "s/[x].wav"];
    assert_eq!(takes(&stored, "s/*.ogg"), ["s/a2.ogg", "s/A3.ogg", "s/a10.ogg"]);
    assert_eq!(takes(&stored, r".\s\a?.ogg"), ["s/a2.ogg"]);
    assert_eq!(takes(&stored, "**/a1*"), ["s/a10.ogg", "s/d.ogg/a1.ogg"]);
    assert_eq!(takes(&stored, "*/[x].*"), ["s/[x].wav"]);
}

#[test]
fn accents_match_however_they_are_encoded() {
    let (composed, decomposed) =
        ("\u{e9}t\u{e9}/pas l\u{e9}ger.ogg", "e\u{301}te\u{301}/pas le\u{301}ger.ogg");
    for (stored, written) in [(composed, decomposed), (decomposed, composed)] {
        assert_eq!(takes(&[stored], written), [stored]);
        assert_eq!(takes(&[stored], &written.replace("ogg", "*")), [stored]);
    }
}

#[test]
fn a_directory_is_listed_once_and_only_for_a_glob() {
    let archive = Archive::of(&["game/s/a1", "game/s/b1"]);
    let text = "[sound] \n a.takes = 's/a*' \n b.takes = 's/b*' \n c = 't/../u/c'";
    let bank = Bank::parse(source("game/bank.toml", text), &archive).unwrap();
    assert_eq!(*archive.listed.borrow(), [PathBuf::from("game/s")]);
    assert_eq!(PathBuf::from(files(&bank.entries[2].sound)[0]), PathBuf::from("game/u/c"));
}

#[test]
fn a_path_stays_in_the_banks_folder() {
    for (path, why) in [
        ("'../a'", "leaves"),
        (r"'s\..\..\a'", "leaves"),
        ("'../*'", "leaves"),
        ("'/a'", "not a relative path"),
        (r"'C:\a'", "not a relative path"),
        (r"'\\a'", "not a relative path"),
        ("'./'", "names no file"),
        (r#""s\new.ogg""#, "single quotes"),
    ] {
        assert_problems(
            &Archive::default().salvage(&format!("sound.it.takes = {path}")).problems,
            &[(path, why)],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_not_lead_out_of_the_folder() {
    use belfry_assets::bank::Disk;

    let root = tempfile::tempdir().unwrap();
    let at = |path| root.path().join(path);
    fs::create_dir(at("game")).unwrap();
    for (file, link) in [("game/a", "game/inside"), ("game2", "game/outside")] {
        fs::write(at(file), "").unwrap();
        std::os::unix::fs::symlink(at(file), at(link)).unwrap();
    }
    let confine = |file| Disk::confine(&at("game/bank.toml"), &at(file));
    assert_eq!(confine("game/inside").unwrap(), at("game/a").canonicalize().unwrap());
    assert!(confine("game/outside").unwrap_err().to_string().contains("leads out"));
}

#[test]
fn a_glob_that_matches_nothing_says_what_is_close() {
    let bank =
        Archive::of(&["steps/a.OGG"]).salvage("sound.it.takes = ['steps/*.ogg', 'stesp/*', 'steps/b*']");
    let expected = [
        ("'steps/*.ogg'", "`a.OGG` differs only by letter case"),
        ("'stesp/*'", "did you mean `steps`?"),
        ("'steps/b*'", "no file matches"),
    ];
    assert_problems(&bank.problems, &expected);
}

#[test]
fn a_bank_saved_on_windows_is_the_same() {
    let read = |text: &str| Bank::parse(Source::new("bank.toml", text), &Archive::default());
    let text = "format = 'belfry/bank@1'\n[sound.a]\nfile = 's/a'\ncaption = '''one\ntwo'''\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("s/a", r"s\a"));
    assert_eq!(read(text).unwrap().entries[0].sound, read(&windows).unwrap().entries[0].sound);
    assert!(read(r#"sound.a = "s\a.ogg""#).unwrap_err().to_string().contains("single quotes"));
}

#[test]
fn a_huge_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(BANK_SIZE.bytes + 1).unwrap();
    assert!(Bank::read(file.path()).unwrap_err().to_string().contains("may have 16 MiB"));
    fs::write(file.path(), "format = 'belfry/bank@1'").unwrap();
    assert!(Bank::read(file.path()).is_ok());
}
