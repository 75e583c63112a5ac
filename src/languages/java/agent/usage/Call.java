package forewarn;

/** What a watched method of the JDK or of a library does. Each reports one or two values. */
enum Call {
    /** A file is read. Any file is given as a `File`, a `Path` or a `String`. */
    READ,
    WRITE,
    /** A file is read or written, as the second value says: a mode, or a set of options. */
    OPEN,
    /** The first file is copied or moved to the second. */
    COPY,
    /** It is asked whether a file exists. */
    PROBE,
    /** It is asked how long a file is. */
    MEASURE,
    LIST,
    /** An entry of an archive is read. */
    READ_ENTRY,
    /** An archive is asked for the entry with a name. */
    PROBE_ENTRY,
    LIST_ENTRIES,
    /** The environment variable with a name is read, or all of them if there is no name. */
    READ_VARIABLE,
    /** The system property with a name is set, or read. */
    SET_PROPERTY,
    READ_PROPERTY,
    /** A class is examined by reflection. */
    REFLECT,
    /** A class is sought by its name. */
    SEEK_CLASS,
    /** A resource bundle is asked for, which the JDK may have cached. */
    GET_BUNDLE,
    /** A process has started. */
    START_PROCESS,
    /** A socket has been bound. */
    LISTEN,
    /** A socket has been connected to an address. */
    CONNECT,
    /** Spring hands a test a context, which it may have cached. */
    GET_CONTEXT,
    /** Spring has made a bean. */
    MAKE_BEAN,
    /** Spring caches what a method returns. */
    CACHE_RESULT,
    /** A framework gets a test class ready, before it says that the class starts. */
    PREPARE_CLASS,
    FINISH_PREPARING,
}
