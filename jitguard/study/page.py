"""A study's result as one HTML page: charts first, then its tables."""

from jitguard.report.rendering import render
from jitguard.study.digest import Digest
from jitguard.study.fan import charts as fan
from jitguard.study.kondo import charts as kondo
from jitguard.study.results import StudyResult

_CHARTS = {"szz": fan.charts, "links": kondo.charts}


def study_page(result: StudyResult, digest: Digest) -> str:
    charts = list(_CHARTS[result["study"]](result))
    return render("jitguard.study", "study.html", digest=digest, notes=result.get("notes", []), charts=charts)
