"""declare.py OUTPUT DEPFILE HEADER COMPILER...

Writes cffi's module for what a header declares, so that no layout is ever copied by hand.
"""

import re
import subprocess
import sys

import cffi

LINE_MARKER = re.compile(r'# \d+ "(.*)"')
OWN_HEADER = re.compile(r"(include[/\\]+tenon[/\\]+\w+|glue)\.h$")
WHOLE_NUMBER = re.compile(r"#define TN_\w+ (0x[0-9a-f]+|\d+)u$")
INLINE_CALL = re.compile(r"static inline ([^{]*)\{.*?\n\}", re.DOTALL)
ATTRIBUTE = re.compile(r"__attribute__\(\(\w+(\([^)]*\))?\)\)")
TAKES_VA_LIST = re.compile(r"[^;]*\bva_list\b[^;]*;")


def declarations(preprocessed: str) -> str:
    """Tenon's own constants, types and prototypes, without those of the C library."""
    constants, code = [], []
    is_own = False
    for line in preprocessed.splitlines():
        if marker := LINE_MARKER.match(line):
            is_own = bool(OWN_HEADER.search(marker[1]))
        elif WHOLE_NUMBER.match(line):
            constants.append(line.removesuffix("u"))
        elif is_own and not line.startswith("#"):
            code.append(line)
    prototypes = INLINE_CALL.sub(r"\1;", ATTRIBUTE.sub("", "\n".join(code)))
    return "\n".join([*constants, TAKES_VA_LIST.sub("", prototypes)])


def main(output: str, depfile: str, header: str, *compiler: str) -> None:
    command = [*compiler, "-std=c17", "-E", "-dD", "-MD", "-MF", depfile, "-MT", output, header]
    ffi = cffi.FFI()
    ffi.cdef(declarations(subprocess.check_output(command, encoding="utf-8")))
    ffi.set_source("_declarations", None)
    ffi.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
