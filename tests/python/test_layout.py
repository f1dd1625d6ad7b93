"""The binding's structures and enumerators against the C compiler's."""

import ctypes
import os
import shlex
import subprocess

from qinet import _call, _library

HEADERS = ["qinet.h"] + [f"qinet/{part}.h" for part in ("bound", "cardinal", "certify")]


def c_kind(field):
    """What _Generic below makes of a field of this type."""
    return {ctypes.c_double: 1, ctypes.c_bool: 2}.get(field, 0)


def test_structures_match_the_headers(tmp_path):
    claims = [
        f"QINET_ERROR_CANCELLED == {_call.CANCELLED}",
        f"QINET_ERROR_CANCELLED == {len(_call._EXCEPTIONS)}",
        f"QINET_CARDINAL_FIGURE_COUNT == 9 && QINET_AUTOMATIC == {_library.AUTOMATIC}U",
    ]
    for structure in _library.STRUCTURES:
        name = structure.__name__
        claims.append(f"sizeof({name}) == {ctypes.sizeof(structure)}")
        for field, kind in structure._fields_:
            member, place = field.rstrip("_"), getattr(structure, field)
            value = f"(({name} *)0)->{member}"
            claims.append(f"offsetof({name}, {member}) == {place.offset}")
            claims.append(f"sizeof({value}) == {place.size}")
            claims.append(f"_Generic({value}, double: 1, _Bool: 2, default: 0) == {c_kind(kind)}")
    source = tmp_path / "layout.c"
    source.write_text(
        "".join(f"#include <{header}>\n" for header in HEADERS)
        + "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    )
    include = os.path.join(os.environ["SRCDIR"], "include")
    subprocess.run(
        [*shlex.split(os.environ["CC"]), "-fsyntax-only", "-I", include, source], check=True
    )
