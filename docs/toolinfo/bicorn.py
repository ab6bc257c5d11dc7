"""The BenchExec tool-info module of Bicorn."""

import json
from typing import Any, Optional

from benchexec import result
from benchexec.tools.template import BaseTool2

# Without a limit from BenchExec, Bicorn's own default of 10 s must not apply.
UNLIMITED_SECONDS = 10**9

# BenchExec counts a violation of valid-memsafety as correct only under the name of its part.
SUBPROPERTIES = {"free": "valid-free", "lost": "valid-memtrack", "leak": "valid-memtrack"}


def report_in(output: BaseTool2.RunOutput) -> dict[str, Any]:
    """Returns the JSON report among the lines of both streams, or an empty one."""
    for line in output:
        if line.startswith('{"version":'):
            try:
                return dict(json.loads(line))
            except ValueError:  # the run was killed while it printed
                break
    return {}


def violated_property(report: dict[str, Any]) -> Optional[str]:
    """Returns SV-COMP's name for what the first violated check violates, if it has one."""
    for check in report.get("checks", []):
        if check.get("verdict") == "VIOLATED" and check.get("property") not in (None, "assertions", "no-ub"):
            if check["property"] == "valid-memsafety":
                return SUBPROPERTIES.get(check["kind"], "valid-deref")
            return str(check["property"])
    return None


class Tool(BaseTool2):
    """
    Bicorn verifies C and VIMP programs, and solves Horn clauses (.smt2).
    Options are those of "bicorn check" or "bicorn solve". Z3 must be on the PATH.
    A column may name a phase, such as "solve", for its time in seconds.
    """

    def name(self) -> str:
        return "Bicorn"

    def executable(self, tool_locator: BaseTool2.ToolLocator) -> str:
        return str(tool_locator.find_executable("bicorn", subdir="bin"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="bicorn"))

    def cmdline(
        self, executable: str, options: list[str], task: BaseTool2.Task, rlimits: BaseTool2.ResourceLimits
    ) -> list[str]:
        path = task.single_input_file
        seconds = min(rlimits.cputime or UNLIMITED_SECONDS, rlimits.walltime or UNLIMITED_SECONDS)
        flags = ["--json", "--timeout", str(seconds)]
        if rlimits.cpu_cores:
            flags += ["--jobs", str(rlimits.cpu_cores)]
        if path.endswith(".smt2"):
            return [executable, "solve", *flags, *options, path]
        if task.property_file:
            flags += ["--property", task.property_file]
        if isinstance(task.options, dict) and task.options.get("data_model"):
            flags += ["--data-model", task.options["data_model"]]
        return [executable, "check", *flags, *options, path]

    def determine_result(self, run: BaseTool2.Run) -> str:
        report = report_in(run.output)
        if run.exit_code.value not in (0, 10, 11) or "result" not in report:
            return str(result.RESULT_ERROR)
        if report["result"] in ("safe", "sat"):
            return str(result.RESULT_TRUE_PROP)
        if report["result"] in ("unsafe", "unsat"):
            violated = violated_property(report)
            return str(result.RESULT_FALSE_PROP) + (f"({violated})" if violated else "")
        return str(result.RESULT_UNKNOWN)

    def get_value_from_output(self, output: BaseTool2.RunOutput, identifier: str) -> Optional[str]:
        seconds = report_in(output).get("phases", {}).get(identifier)
        return None if seconds is None else f"{seconds:.3f}"
