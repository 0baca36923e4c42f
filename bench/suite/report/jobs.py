"""The jobs of several calls as Markdown."""

from suite.jobs.contenders import DESCRIPTIONS, OURS, with_best_rival
from suite.report.markdown import MISSING, Column, duration, figure, section, table, text, versus
from suite.results import Results, Row, geometric_mean, speedup

# Each ratio's title, and the keys of the other's seconds and of ours.
RATIOS = {
    "vs unfused": ("unfused", "gpcogl"),
    "vs best": ("best", "gpcogl"),
    "Python vs best": ("best", "python"),
    "recorded vs best": ("best", "recorded"),
}


def job_rows(results: Results, **wanted: object) -> list[Row]:
    return [with_best_rival(row) for row in results.select("jobs", **wanted)]


def means(results: Results) -> str:
    def mean(title: str, other: str, ours: str) -> Column:
        return title, lambda group: figure(
            geometric_mean(speedup(row, other, ours) for row in job_rows(results, **group)), "x"
        )

    groups = dict.fromkeys(row["group"] for row in results.select("jobs"))
    columns = (
        text("geometric mean", "group"),
        *(mean(title, *keys) for title, keys in RATIOS.items()),
        *(mean(f"vs {title}", title, "gpcogl") for title in DESCRIPTIONS),
    )
    return table(({"group": group} for group in groups), columns)


def jobs(results: Results) -> str:
    columns = (
        text("job", "name"),
        text("side", "size"),
        *(duration(title, title, 1e6) for title in DESCRIPTIONS),
        *(duration(contender.title, key, 1e6) for key, contender in OURS.items()),
        *(versus(title, *keys) for title, keys in RATIOS.items()),
        ("its first program", lambda row: row.get("fusion") or MISSING),
    )
    return section(
        "Jobs of several calls",
        "Microseconds per step, with the data on the device. `gpcogl` makes plain calls from C, and "
        "`unfused` is that with GPCOGL_FUSE=0. `Python` makes plain calls, and `recorded` replays "
        "them. Both start from the cache that `gpcogl` left. `best` is the job's fastest rival:",
        "\n".join(f"- {title}: {what}." for title, what in DESCRIPTIONS.items()),
        table(job_rows(results), columns),
        means(results),
    )


def arrival(results: Results) -> str:
    def comparison(state: str) -> tuple[Column, ...]:
        return (
            duration("unfused", f"unfused{state}"),
            duration("gpcogl", f"gpcogl{state}"),
            versus("vs unfused", f"unfused{state}", f"gpcogl{state}"),
            versus("with closing", f"unfused{state}_closed", f"gpcogl{state}_closed"),
        )

    rows, job, runs = results.select("arrival"), text("job", "name"), text("runs", "samples")
    cached = [row for row in rows if "gpcogl_cached" in row]
    return section(
        "How soon fusion pays",
        "Milliseconds from compiling to the result, in a fresh process with empty caches. `with "
        "closing` also counts the context's destruction, which may wait for a compile.",
        table(rows, (job, text("steps", "steps"), runs, *comparison(""))),
        "The first steps of the next process, which finds the caches of the longest run:",
        table(cached, (job, text("steps", "first_steps"), runs, *comparison("_cached"))),
    )


def workload_rows(results: Results, **wanted: object) -> list[Row]:
    return [with_best_rival(row) for row in results.select("workloads", **wanted)]


def workloads(results: Results) -> str:
    columns = (
        text("workload", "name"),
        text("side", "size"),
        *(duration(title, title, 1e6) for title in DESCRIPTIONS),
        duration("Python", "python", 1e6),
        versus("vs best", "best", "python"),
        duration("C", "gpcogl", 1e6),
        versus("C vs best", "best"),
    )
    return section(
        "Bytes, doubles, volumes and filtering",
        "Microseconds per step. `sharpen` goes from ordinary host memory back to it, and the others "
        "stay on the device.",
        table(workload_rows(results), columns),
    )
