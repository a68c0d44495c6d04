"""The words of fixing in natural languages other than English.

Each entry is the start of a word, without accents; a final `.` makes it a whole word, and `_` stands for a space. In
scripts that put no spaces between words, an entry matches anywhere.
"""
# ruff: noqa: RUF001

from typing import NamedTuple


class FixWords(NamedTuple):
    """One language's entries, separated by spaces."""

    fixing: str
    """Words that declare a fix."""
    amending: str
    """Words for any correction. They declare a fix beside a word of `faults`."""
    faults: str
    typos: str
    """Spelling mistakes and lint, which are no bugs even where they are called errors."""
    upkeep: str
    """Layout, comments, docs, tests and warnings."""
    adding: str
    """Verbs of new work and of refactoring."""


LANGUAGES = {
    "Chinese": FixWords(
        fixing="修复 修復 修掉 修好",
        amending="修正 解决 解決 处理 處理 修改 避免 防止",
        faults="问题 問題 错误 錯誤 异常 異常 崩溃 崩潰 闪退 閃退 缺陷 漏洞 报错 泄漏 泄露 死锁 空指针 失败 无法 無法",
        typos="错别字 錯別字 错字 錯字 拼写 拼寫 笔误 代码格式 代码风格",
        upkeep="缩进 注释 註解 文档 单元测试 测试用例 警告",
        adding="新增 添加 增加 实现 支持 重构 重構",
    ),
    "Japanese": FixWords(
        fixing="バグ修正 不具合修正 バグフィックス 直し 直す",
        amending="修正 解消 解決 対応 対処 回避 防止",
        faults="バグ 不具合 問題 エラー クラッシュ 落ちる 例外 リーク 誤り できない されない",
        typos="誤字 脱字 タイポ スペル",
        upkeep="表記 インデント コメント ドキュメント テスト 警告 文言 レビュー",
        adding="を追加 を実装 リファクタ",
    ),
    "Korean": FixWords(
        fixing="버그수정 고침 고쳤 픽스",
        amending="수정 해결 방지",
        faults="버그 오류 에러 문제 이슈 현상 실패 크래시 충돌 예외 누수",
        typos="오타 맞춤법 린트",
        upkeep="주석 문서 테스트 들여쓰기 경고",
        adding="추가 구현 리팩",
    ),
    "Spanish": FixWords(
        fixing="corrig corregi correccion arregla arregle. arreglo. arreglos. soluciona reparado",
        amending="solucion. resuel resolv repara evita",
        faults="error fallo falla problema bloqueo fuga excepcion",
        typos="ortograf errata tipograf formato_del_codigo formato_de_codigo estilo_de",
        upkeep="comentario documentacion pruebas sangria indentacion advertencia redaccion",
        adding="agreg anad implementa nuev refactoriz crea.",
    ),
    "Portuguese": FixWords(
        fixing="corrig correcao correcoes consert arruma",
        amending="resolve_erro resolvid resolvend resolv ajust evita",
        faults="erro falha problema travamento vazamento",
        typos="ortograf digitacao",
        upkeep="comentario documentacao testes. indentacao formatacao",
        adding="adicion implementa novo. nova. refator",
    ),
    "French": FixWords(
        fixing="corrig correctif repare",
        amending="correction resol resou evite",
        faults="bogue erreur plantage probleme fuite anomalie",
        typos="orthograph mise_en_forme formatage coquille frappe.",
        upkeep="commentaire avertissement",
        adding="ajout nouve implemente refonte",
    ),
    "Italian": FixWords(
        fixing="corrett corregg correzion risolt risolv sistemat",
        amending="evita",
        faults="errore errori problema",
        typos="refuso refusi ortograf battitura",
        upkeep="commenti documentazione",
        adding="aggiun implementa nuov",
    ),
    "German": FixWords(
        fixing="behob beheb gefixt fehlerbeheb fehlerkorrektur repariert korrigier",
        amending="korrektur gelost verhinder beseitig",
        faults="fehler absturz problem",
        typos="tippfehler rechtschreib schreibfehler",
        upkeep="kommentar doku formatierung einruckung warnung",
        adding="hinzugef neue implementier",
    ),
    "Dutch": FixWords(
        fixing="opgelost gerepareerd verholpen gecorrigeerd",
        amending="herstel",
        faults="fout probleem",
        typos="typefout typfout spelfout",
        upkeep="commentaar documentatie",
        adding="toegevoegd",
    ),
    "Russian and Ukrainian": FixWords(
        fixing="исправ пофикс фикс. фиксы. багфикс почин виправ полагод",
        amending="устран поправ правк решен усун",
        faults="ошибк баг падени вылет утечк проблем сбо помилк",
        typos="опечат орфограф линт друкарськ одрук",
        upkeep="коммент коментар документаци тест форматировани отступ предупрежд",
        adding="добав реализ рефактор дода",
    ),
    "Polish": FixWords(
        fixing="napraw",
        amending="popraw rozwiaz",
        faults="bład błed awari problem wyciek",
        typos="literow",
        upkeep="komentarz dokumentacj formatowani",
        adding="doda",
    ),
    "Turkish": FixWords(
        fixing="duzelt giderildi",
        amending="cozul cozum",
        faults="hata sorun cokme",
        typos="yazım imla",
        upkeep="yorum dokuman",
        adding="eklendi ekle.",
    ),
    "Indonesian": FixWords(
        fixing="perbaik memperbaiki diperbaiki",
        amending="mengatasi atasi",
        faults="kesalahan masalah galat",
        typos="ketik ejaan",
        upkeep="dokumentasi",
        adding="tambah menambah",
    ),
    "Vietnamese": FixWords(
        fixing="sua_loi khac_phuc",
        amending="sua.",
        faults="loi.",
        typos="chinh_ta",
        upkeep="tai_lieu",
        adding="them.",
    ),
}
