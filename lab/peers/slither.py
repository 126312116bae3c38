"""Runs Slither on syntax trees that solc has already produced: one JSON request and one reply a line."""

import contextlib
import inspect
import json
import logging
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from crytic_compile import CryticCompile
from crytic_compile.compilation_unit import CompilationUnit
from crytic_compile.compiler.compiler import CompilerVersion
from crytic_compile.platform.solc_standard_json import (
    SolcStandardJson,
    parse_standard_json_output,
)
from slither import Slither
from slither.detectors import all_detectors

Json = dict[str, Any]

DETECTORS = [cls for _, cls in inspect.getmembers(all_detectors, inspect.isclass)]
NO_CODE = {"object": "", "sourceMap": ""}


class Compiled(SolcStandardJson):
    """A platform whose compilation has already happened."""

    def __init__(self, request: Json) -> None:
        super().__init__()
        self.request = request

    def compile(self, crytic_compile: CryticCompile, **kwargs: str) -> None:
        unit = CompilationUnit(crytic_compile, "compiled")
        unit.compiler_version = CompilerVersion("solc", self.request["version"], optimized=False)
        output = self.request["output"]
        # The detectors read the syntax tree alone, so no bytecode is generated for them.
        for contracts in output.get("contracts", {}).values():
            for contract in contracts.values():
                contract["evm"] = {"bytecode": NO_CODE, "deployedBytecode": NO_CODE}
        parse_standard_json_output(output, unit)


def place(element: Json) -> Json:
    mapping = element["source_mapping"]
    return {"file": mapping.get("filename_relative", ""), "line": min(mapping.get("lines") or [0])}


def describe(result: Json) -> Json:
    elements = result["elements"]
    statements = [element for element in elements if element["type"] == "node"]
    places = [place(element) for element in elements[:1] + statements[:1]]
    return {"detector": result["check"], "impact": result["impact"], "places": places}


def analyse(request: Json) -> Json:
    for name, text in request["sources"].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
    start = time.process_time()
    slither = Slither(CryticCompile(Compiled(request)), show_ignored_findings=True)
    for detector in DETECTORS:
        if not request["detectors"] or detector.ARGUMENT in request["detectors"]:
            slither.register_detector(detector)
    results = [describe(result) for found in slither.run_detectors() for result in found]
    return {"results": results, "seconds": time.process_time() - start}


def main() -> None:
    logging.disable(logging.CRITICAL)
    sys.setrecursionlimit(1500)  # As Slither's own command does.
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(sys.stderr):
            try:
                reply = analyse(json.loads(line))
            except Exception as crash:  # noqa: BLE001 - A crash is one of the results being measured.
                reply = {"crash": repr(crash)[:300]}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
