//! What is known of Python's own library, and of a few others. Whatever these lists lack is taken
//! to have effects, so a gap in them only makes more tests run.

/// The top-level modules of the standard library that projects commonly import.
const STANDARD_MODULES: &str = "__future__ abc argparse array ast asyncio atexit base64 binascii \
    bisect builtins bz2 calendar cmath codecs collections colorsys concurrent configparser \
    contextlib contextvars copy copyreg csv ctypes dataclasses datetime decimal difflib dis email \
    enum errno fnmatch fractions functools gc getpass gettext glob graphlib gzip hashlib heapq \
    hmac html http importlib inspect io ipaddress itertools json keyword linecache locale logging \
    lzma math mimetypes mmap multiprocessing numbers operator os pathlib pickle pkgutil platform \
    posixpath pprint queue random re reprlib secrets select selectors shlex shutil signal socket \
    sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile tempfile textwrap \
    threading time timeit tokenize tomllib traceback types typing unicodedata unittest urllib \
    uuid warnings weakref xml zipfile zlib zoneinfo";

/// Calling any of these, or anything inside them, only works out a value.
const PURE_CALLABLES: &str = "abc attr attrs collections contextlib contextvars dataclasses \
    datetime decimal.Decimal enum fractions functools itertools logging.getLogger math operator \
    os.environ.get os.getenv os.path pathlib re string struct textwrap threading.Lock \
    threading.RLock threading.local types typing typing_extensions weakref pydantic.Field \
    click.argument click.command click.option click.Option click.pass_context click.pass_obj";

const PURE_BUILTINS: &str = "abs all any bool bytearray bytes chr classmethod complex dict \
    enumerate float frozenset getattr hasattr int isinstance issubclass len list max min object \
    ord property range repr reversed round set slice sorted staticmethod str sum tuple zip";

/// On the types that have them, these methods only work out a value.
const PURE_METHODS: &str = "absolute copy decode deleter difference encode endswith format getter \
    intersection items join joinpath keys lower lstrip maketrans replace resolve rstrip setter \
    split splitlines startswith strip union upper values with_name with_suffix";

/// The built-in classes that are subclassed, apart from the exceptions and warnings.
const BUILTIN_BASES: &str = "bytes bytearray dict float frozenset int list object property set \
    str tuple type BaseException BaseExceptionGroup Exception ExceptionGroup StopIteration";

const BUILTIN_ERRORS: &str = "ArithmeticError AssertionError AttributeError ConnectionError \
    DeprecationWarning EOFError FileNotFoundError FutureWarning IOError ImportError IndexError \
    KeyError LookupError NotImplementedError OSError PendingDeprecationWarning PermissionError \
    RuntimeError RuntimeWarning SyntaxError TimeoutError TypeError UnicodeError UserWarning \
    ValueError Warning";

/// The base classes of these libraries keep no list of their subclasses.
const LIBRARIES_OF_PLAIN_BASES: &str = "typing_extensions pydantic";

/// `dotted_name` starts with the top-level module, here and below.
pub fn is_standard(dotted_name: &str) -> bool {
    is_within_any(dotted_name, STANDARD_MODULES)
}

pub fn is_pure_callable(dotted_name: &str) -> bool {
    is_within_any(dotted_name, PURE_CALLABLES)
}

pub fn is_plain_base(dotted_name: &str) -> bool {
    is_standard(dotted_name) || is_within_any(dotted_name, LIBRARIES_OF_PLAIN_BASES)
}

pub fn is_of_pytest(dotted_name: &str) -> bool {
    is_within_any(dotted_name, "pytest pytest_asyncio")
}

pub fn is_pure_builtin(name: &str) -> bool {
    is_listed(name, PURE_BUILTINS)
}

pub fn is_pure_method(name: &str) -> bool {
    is_listed(name, PURE_METHODS)
}

pub fn is_builtin_base(name: &str) -> bool {
    is_listed(name, BUILTIN_BASES) || is_listed(name, BUILTIN_ERRORS)
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn is_within_any(dotted_name: &str, list: &str) -> bool {
    list.split(' ').any(|listed| {
        let rest = dotted_name.strip_prefix(listed);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}
