//! The source of the agent, which travels inside the binary.

macro_rules! agent_file {
    ($path:literal) => {
        ($path, include_str!(concat!("../agent/", $path)))
    };
}

/// Each file's path within the agent's folder, and its text.
pub const AGENT_SOURCES: &[(&str, &str)] = &[
    agent_file!("Agent.java"),
    agent_file!("Events.java"),
    agent_file!("Hooks.java"),
    agent_file!("Jacoco.java"),
    agent_file!("Lines.java"),
    agent_file!("OwnWork.java"),
    agent_file!("Plan.java"),
    agent_file!("ProbeLog.java"),
    agent_file!("ProbeMap.java"),
    agent_file!("ProjectLocations.java"),
    agent_file!("Ranks.java"),
    agent_file!("Recorder.java"),
    agent_file!("Reflection.java"),
    agent_file!("Watcher.java"),
    agent_file!("Weaver.java"),
    agent_file!("frameworks/DeclaredOrder.java"),
    agent_file!("frameworks/Descriptors.java"),
    agent_file!("frameworks/Junit4Events.java"),
    agent_file!("frameworks/Junit4Order.java"),
    agent_file!("frameworks/PlatformEvents.java"),
    agent_file!("frameworks/PlatformOrder.java"),
    agent_file!("frameworks/TestNgEvents.java"),
    agent_file!("frameworks/TestNgOrder.java"),
    agent_file!("usage/Activities.java"),
    agent_file!("usage/Activity.java"),
    agent_file!("usage/Call.java"),
    agent_file!("usage/CallWeaver.java"),
    agent_file!("usage/Caller.java"),
    agent_file!("usage/CheckoutPaths.java"),
    agent_file!("usage/ClassSurvey.java"),
    agent_file!("usage/EntryProbes.java"),
    agent_file!("usage/Fingerprints.java"),
    agent_file!("usage/ForewarnProbes.java"),
    agent_file!("usage/Initializers.java"),
    agent_file!("usage/JdkInternals.java"),
    agent_file!("usage/OtherProcesses.java"),
    agent_file!("usage/ProbeListener.java"),
    agent_file!("usage/ProjectClass.java"),
    agent_file!("usage/ProjectClasses.java"),
    agent_file!("usage/Reads.java"),
    agent_file!("usage/SharedValue.java"),
    agent_file!("usage/SharedValues.java"),
    agent_file!("usage/Timeline.java"),
    agent_file!("usage/UsageLog.java"),
    agent_file!("usage/WatchedMethod.java"),
];
