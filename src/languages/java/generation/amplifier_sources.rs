//! The source of the amplifier, which travels inside the binary.

macro_rules! amplifier_file {
    ($path:literal) => {
        ($path, include_str!(concat!("../amplifier/", $path)))
    };
}

/// Each file's path from the amplifier's folder, and its text.
pub const AMPLIFIER_SOURCES: &[(&str, &str)] = &[
    amplifier_file!("../agent/warm/Orders.java"),
    amplifier_file!("Amplifier.java"),
    amplifier_file!("Events.java"),
    amplifier_file!("change/Changes.java"),
    amplifier_file!("change/CompiledClass.java"),
    amplifier_file!("change/LineNumbers.java"),
    amplifier_file!("edits/Api.java"),
    amplifier_file!("edits/Arguments.java"),
    amplifier_file!("edits/Edits.java"),
    amplifier_file!("edits/Inspection.java"),
    amplifier_file!("edits/Pools.java"),
    amplifier_file!("edits/StringEdits.java"),
    amplifier_file!("findings/Covering.java"),
    amplifier_file!("findings/Difference.java"),
    amplifier_file!("findings/Findings.java"),
    amplifier_file!("findings/Shrinker.java"),
    amplifier_file!("running/Build.java"),
    amplifier_file!("running/Guard.java"),
    amplifier_file!("running/GuardWeaver.java"),
    amplifier_file!("running/Instrumenter.java"),
    amplifier_file!("running/Linked.java"),
    amplifier_file!("running/Outcome.java"),
    amplifier_file!("running/Probes.java"),
    amplifier_file!("running/Run.java"),
    amplifier_file!("running/Side.java"),
    amplifier_file!("running/Watchdog.java"),
    amplifier_file!("scripts/Literals.java"),
    amplifier_file!("scripts/Member.java"),
    amplifier_file!("scripts/Operand.java"),
    amplifier_file!("scripts/Script.java"),
    amplifier_file!("scripts/Step.java"),
    amplifier_file!("search/Choice.java"),
    amplifier_file!("search/Corpus.java"),
    amplifier_file!("search/Search.java"),
    amplifier_file!("search/Sides.java"),
    amplifier_file!("seeds/Analysis.java"),
    amplifier_file!("seeds/Javac.java"),
    amplifier_file!("seeds/Lowering.java"),
    amplifier_file!("seeds/Seed.java"),
    amplifier_file!("seeds/SeedReader.java"),
    amplifier_file!("seeds/TestSource.java"),
    amplifier_file!("seeds/TestSources.java"),
    amplifier_file!("writing/Reporter.java"),
    amplifier_file!("writing/Statements.java"),
    amplifier_file!("writing/TypeNames.java"),
    amplifier_file!("writing/WrittenTest.java"),
];
