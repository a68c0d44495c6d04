import gzip

import pytest

from jitguard.errors import JitguardError
from jitguard.issues.issue import Issue, Nature
from tests.issues.samples import CREATED, JIRA_CSV, RESOLVED


@pytest.mark.parametrize(
    "content",
    [
        JIRA_CSV,
        gzip.compress(JIRA_CSV.encode()),
        "\ufeffOpen bugs\n\n" + JIRA_CSV.replace("Issue key", " ISSUE KEY ") + ",,,\nGenerated on Monday\n",
        JIRA_CSV.replace(",", ";").replace("Hang;", "Hang,"),
        JIRA_CSV + JIRA_CSV,
    ],
    ids=["plain", "gzip", "title", "semicolons", "pages"],
)
def test_jira_csv(read, content):
    bug, feature = read(content)
    assert bug == Issue(
        "AMQ-1",
        CREATED,
        RESOLVED,
        "Bug",
        "Fixed",
        ("ui",),
        "Hang, at times",
        "",
        ("Two\nlines",),
        nature=Nature.BUG,
        is_fixed=True,
    )
    assert (feature.nature, feature.resolved) == (Nature.FEATURE, None)


LANGUAGES = {
    "de": ("Vorgangsschlüssel,Vorgangs-ID,Vorgangstyp,Lösung,Erstellt,Erledigt", "Fehler,Behoben", "Unteraufgabe"),
    "fr": ("Clé de ticket,ID de ticket,Type de ticket,Résolution,Création,Résolue", "Bogue,Terminé", "Sous-tâche"),
    "es": ("Clave de incidencia,ID,Tipo de Incidencia,Resolución,Creada,Resuelta", "Error,Listo", "Subtarea"),
    "pt": ("Chave da item,ID da item,Tipo de item,Resolução,Criado,Resolvido", "Bug,Concluído", "Subtarefa"),
    "pl": ("Klucz zgłoszenia,ID,Typ zgłoszenia,Rozwiązanie,Utworzono,Rozwiązane", "Błąd,Gotowe", "Podzadanie"),
    "ru": ("Ключ проблемы,ID,Тип задачи,Решение,Создано,Дата решения", "Ошибка,Готово", "Подзадача"),
    "ja": ("課題キー,課題ID,課題タイプ,解決状況,作成日,解決日", "バグ,完了", "サブタスク"),
    "zh": ("问题关键字,问题ID,问题类型,解决结果,创建日期,已解决", "缺陷,完成", "子任务"),
    "ko": ("이슈 키,이슈 ID,이슈 유형,해결,만듦,해결됨", "버그,완료", "하위 작업"),
}


@pytest.mark.parametrize(("header", "fixed_bug", "subtask"), LANGUAGES.values(), ids=LANGUAGES)
def test_jira_in_other_languages(read, header, fixed_bug, subtask):
    dates = "2023-02-06 21:16,2023-02-07 00:20"
    bug, part = read(f"{header}\nA-1,901,{fixed_bug},{dates}\nA-2,902,{subtask},,{dates}\n")
    assert (bug.key, bug.created, bug.resolved, bug.is_fixed_bug) == ("A-1", CREATED, RESOLVED, True)
    assert bug.resolution
    assert part.nature is Nature.UNKNOWN


def test_azure_boards(read):
    dates = "2/6/2023 9:16:00 PM,2/17/2023 12:20:00 AM"
    issues = read(
        "ID,Work Item Type,Title,State,Reason,Tags,Created Date,Closed Date\n"
        f"1,Bug,Hang,Closed,Verified,ui; cart,{dates}\n2,Bug,Hang,Closed,Duplicate,,{dates}\n"
        f"3,Bug,Hang,Removed,,,{dates}\n4,Bug,Hang,Active,Not fixed,,{dates}\n5,User Story,Coupons,Done,,,{dates}\n"
    )
    assert [issue.key for issue in issues if issue.is_fixed_bug] == ["AB#1"]
    assert (issues[0].created, issues[0].labels) == (CREATED, ("ui", "cart"))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_until_it_is_named(read, encoding):
    content = JIRA_CSV.replace("Hang", "Hänger").encode(encoding)
    with pytest.raises(JitguardError, match=r"not UTF-8 text.*issues\.encoding"):
        read(content)
    assert read(content, encoding=encoding)[0].summary == "Hänger, at times"
