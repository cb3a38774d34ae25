// What the standard libraries of Node, Bun, Deno and Python do. A name is a module, then its members.
import { isBuiltin } from "node:module";
import { once } from "../../base/collections";

/** These take a line for a shell, or a list of words. */
export const RUNS_LINE =
  /^(child_process\.exec(Sync)?|os\.(system|popen|startfile)|subprocess\.(run|call|check_call|check_output|Popen|get(status)?output)|asyncio\.create_subprocess_shell|pty\.spawn|(Bun|bun|zx|execa)\.\$|\$|shelljs\.exec|execa\.execaCommand(Sync)?)$/;

/** These take a program and then its arguments, or one list of both. */
export const RUNS_PROGRAM =
  /^(child_process\.(spawn|execFile)(Sync)?|(Bun|bun)\.spawn(Sync)?|Deno\.(Command|run)|execa(\.execa(Sync)?)?|cross-spawn(\.sync)?|asyncio\.create_subprocess_exec)$/;

/** These take a program, and then a list of words that starts with its name again. */
export const REPLACES_PROCESS = /^os\.(exec[lv]p?e?|posix_spawnp?)$/;

/** An imported function that is named like one that runs a command. */
export const RUNNER_NAME = /^(\$|run|exec|sh|shell|spawn|(run|exec|execute|safe)_?(cmd|command|shell|exec|sync))$/i;

export const LOADS_FILE = /^(child_process\.fork|worker_threads\.Worker|Worker|runpy\.run_path)$/;
export const LOADS_MODULE = /^(require|import|module\.require|importlib\.import_module|__import__|runpy\.run_module)$/;

export const EVALUATES =
  /^(eval|exec|Function|vm\.(runIn\w+|Script|compileFunction|SourceTextModule)|(builtins|__builtins__)\.(eval|exec)|(pickle|marshal)\.loads?|yaml\.unsafe_load|timeit\.(timeit|repeat)|inspector\.open|ctypes\..*|process\.(binding|dlopen))$/;

/** Modules in which a member with a computed name could be any of the above. */
export const POWERFUL = /^(globalThis|global|process|child_process|os|subprocess|builtins|__builtins__|vm)$/;

export const USES_NETWORK =
  /^(fetch|WebSocket|XMLHttpRequest|EventSource|navigator\.sendBeacon|logging\.handlers\.(HTTP|SMTP|Socket|Datagram)Handler|(Bun|Deno)\.(connect|serve|listen)|(https?|http2|net|tls|dgram|dns|axios|node-fetch|got|ky|undici|ws|superagent|requests|httpx|aiohttp|urllib3|websockets?|smtplib|ftplib|telnetlib|xmlrpc|paramiko|webbrowser|urllib\.request|asyncio\.open_connection)(\..*)?|socket\.(socket|create_connection|gethostbyname|getaddrinfo))$/;

export const EXITS = /^(process\.exit|Deno\.exit|sys\.exit|os\._exit|exit|quit|SystemExit)$/;
export const ENVIRONMENT = /^(process\.env|Bun\.env|Deno\.env|os\.environ)$/;
export const GETS_VARIABLE = /^(os\.getenv|(os\.environ|Deno\.env)\.(get|setdefault))$/;
/** These write the path that is their first argument, and those their second. */
export const WRITES_FIRST =
  /^(fs|fs-extra|Bun|Deno)\b.*\.((write|append|output)(Text)?(File|Json)|createWriteStream)(Sync)?$|^Bun\.write$/;
export const WRITES_SECOND =
  /^((fs|fs-extra|Deno)\b.*\.(cp|copy|copyFile|rename|move|symlink)(Sync)?|shutil\.(copy(2|file|tree)?|move)|os\.(rename|replace|symlink))$/;
/** These delete or move the path that is their first argument. */
export const REMOVES_FIRST =
  /^((fs|fs-extra|Deno)\b.*\.(rm|unlink|remove|rename|move)(Sync)?|os\.(remove|unlink|rename|replace)|shutil\.(rmtree|move))$/;
export const READS_FILE = /read|load|open|parse|^file$/i;

/** Calls whose result names the path or holds the text that they are given. */
export const KEEPS_VALUE =
  /^(str|String|os\.fspath|os\.path\.(abspath|realpath|normpath|expanduser|expandvars)|path\.normalize|fs\.realpathSync|url\.(fileURLToPath|pathToFileURL)|(shutil|Bun|bun)\.which|which\.sync|textwrap\.dedent|list|tuple|sorted|Object\.freeze)$/;
export const KEEPS_RECEIVER = /^(resolve|absolute|expanduser|as_posix|toString|trim|strip|href|pathname)$/;
/** Functions and methods whose result has the items of a list, or some of them. */
export const KEEPS_ITEMS = /^(list|tuple|sorted|reversed|from|filter|flat|concat|copy|slice|sort|reverse)$/;
export const TAKES_ITEM = /^(find|shift|pop|popleft|at)$/;
/** A function that leaves a word of a command what it is. */
export const KEEPS_WORD = /^(str|String)$|quote|escape/i;
export const ADDS_ITEMS = /^(push|append|extend)$/;
export const CALLS_FOR_ITEMS = ["forEach", "map", "flatMap", "filter", "some", "every"];
export const MAKES_RECORD = /^(dict|SimpleNamespace)$/;
export const JOINS_PATH = /^(path\.(posix\.)?(join|resolve)|os\.path\.join|pathlib\.(Pure)?(Posix)?Path)$/;

const PYTHON = `__future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar codecs collections
  concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib email enum errno fcntl
  filecmp fileinput fnmatch fractions functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html http
  importlib inspect io ipaddress itertools json keyword linecache locale logging lzma marshal math mimetypes mmap msvcrt
  multiprocessing numbers operator optparse os pathlib pickle pkgutil platform plistlib posixpath ntpath pprint pty pwd
  py_compile queue random re resource runpy sched secrets select selectors shelve shlex shutil signal site socket sqlite3 ssl
  stat statistics string struct subprocess sys sysconfig tarfile tempfile termios textwrap threading time timeit token
  tokenize tomllib traceback tty types typing unicodedata unittest urllib uuid warnings weakref winreg winsound xml
  zipfile zlib zoneinfo`;
const pythonModules = once(() => new Set(PYTHON.split(/\s+/)));

export const isStandard = (language: string, module: string): boolean =>
  language === "python" ? pythonModules().has(module) : isBuiltin(module) || /^(node|bun)(:|$)/.test(module);

/** Packages that only parse, format or match, or whose calls the lists above know. */
export const HARMLESS_PACKAGE =
  /^(yaml|js-yaml|tomli?|json5|zod|pydantic|dotenv|chalk|picocolors|rich|colorama|glob|fast-glob|minimatch|picomatch|semver|lodash|commander|yargs|click|typer|dateutil|gray-matter|fs-extra|shell-quote|bashlex|typing_extensions|execa|zx|shelljs|cross-spawn|@std\/(path|fs|yaml|toml|jsonc?|fmt|cli|text|collections|streams|encoding|datetime|semver)|smol-toml|jsonc-parser|ajv|jsonschema|valibot|micromatch|ignore|globby|kleur|ansi-colors|minimist|dayjs|date-fns|ruamel|frontmatter|packaging|pathspec|attrs?|filelock|platformdirs|loguru|tabulate)$/;

/** Clients and players, which neither exit nor print for the code that imports them. Any other package may be a guard itself. */
export const ONLY_RETURNS =
  /^(anthropic|@anthropic-ai\/sdk|openai|ollama|elevenlabs|pyttsx3|gtts|pygame|playsound|play-sound|plyer|node-notifier|psutil|numpy|pandas|(io)?redis|pg|psycopg2?|asyncpg|sqlalchemy|(better-)?sqlite3|pymongo|mongodb|langfuse|sentry_sdk|@sentry\/node|opentelemetry|@opentelemetry\/.*|slack_sdk|@slack\/web-api|tiktoken|uuid)$/;
