# ruff: noqa: RUF001
import pytest

from jitguard.git.commits import Author
from jitguard.linking.messages import Evidence, MessageRules
from jitguard.settings import FixSettings

RULES = MessageRules(FixSettings())


@pytest.mark.parametrize(
    ("message", "method"),
    [
        ("fix(parser)!: handle empty input", "conventional"),
        ("Fix crash in comment parser", "keyword"),
        ("Fix crash in the test", "keyword"),
        ("[bugfix] initialise the cache", "keyword"),
        ("ZK-12. Client does not reconnect", "keyword"),
        ("ZK-13: IllegalStateException when closing", "keyword"),
        ("Added a null check to avoid segfault", "keyword"),
        ("Copy the buffer first\n\nIt was a use-after-free.", "keyword"),
        ("Handle empty input\n\nCloses #12", "closing-reference"),
        ("Fixes #12 - Truncate long names", "closing-reference"),
        ("Handle empty input\n\nBug: https://bugs.example.org/12", "closing-reference"),
        ('Revert "Cache totals"\n\nThis reverts commit 0123abcd.', "revert"),
        ('Keep the order\n\nFixes: 0123abcd4567 ("Cache totals")', "trailer"),
        ('Revert "Revert "Revert "Cache totals"""\n\nThis reverts commit 0123abcd.', "revert"),
        ('Undo the cache (#4)\n\n* Revert "Cache totals"\n\nThis reverts commit 0123abcd.', "revert"),
        ("fix(types): accept a null customer", "conventional"),
        ("fix(lint): the rule crashes on an empty file", "conventional"),
        ("SHOP-12 fix(cart): round once", "conventional"),
        ("BUG: keep the sign of zero", "conventional"),
        ("🐛 Keep the discount", "conventional"),
        ("🚑️ Restore logins", "conventional"),
        (":adhesive_bandage: Keep the discount", "conventional"),
        ("Fix date formatting", "keyword"),
        ("Fixed width of the dialog", "keyword"),
        ("upgrade: fix the order of steps", "keyword"),
        ("Merged in bugfix/cart (pull request #1)\n\nRound once", "keyword"),
        ("Fixes #123", "closing-reference"),
        ("Fix black screen after resume", "keyword"),
        ("Fix a typo that causes wrong totals", "keyword"),
        ("Fix false positive of E501 in long addresses", "keyword"),
        ("Fix the total and fix tests", "keyword"),
        ("Limit the depth of nesting (CVE-2024-12345)", "advisory"),
        ("Merge commit from fork\n\n* Validate the path\n\n* Add a test", "advisory"),
        ("Merge pull request from GHSA-2222-3333-4444", "advisory"),
        ("Round the total once\n\nCloses-Bug: #123", "closing-reference"),
        ("Round the total once\n\nFixes ENG-123", "closing-reference"),
        ("Round the total once\n\nResolves AB#123", "closing-reference"),
        ("Round the total once\n\nCloses group/team/shop#123", "closing-reference"),
        ("Don't free the buffer twice", "classifier"),
    ],
)
def test_fixes(message, method):
    assert RULES.evidence(message).method == method


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Add a prefix to the debugger's fixtures",
        "Use a fixed-size buffer",
        "Add a crash reporter",
        "feat: fix up the options",
        "fix: update docs",
        "Fix typo",
        "Fix build warnings",
        "Fix test failures on Windows",
        "net: fix `recv` docs",
        "[doc] fix description",
        "Javadoc fixes",
        "Fix flaky ClientTest",
        "Bump parser to fix overflow",
        "Fixes #12 - Add a download policy",
        "Support wildcards, fix #391",
        "Add a cache\n\nAdds a regression test.",
        "ZK-14: Reversed ordering (closes #558)",
        "Sort keys\n\nCloses #12 from dev/sort",
        "Bug 1234 - Add a download policy",
        "Give the header a fixed height",
        "✨ Add coupons",
        "♻️ Fix up the cart's structure",
        "[cleanup] Drop the broken option",
        "ruff: fix E501",
        "Fix SC2086",
        "Fix failing lint check",
        "Linter-Fehler behoben",
        "READMEを修正",
        "run go fix",
        "eslint --fix",
        "Fix clang-tidy findings",
        "Fix coding style",
        "fix(cart): typo",
        "fix(lint): sort the keys",
        "fix(deps): update dependency pad to v2",
        "[pre-commit.ci] auto fixes from pre-commit.com hooks",
        "fixup! Fix the total",
        'Revert "Fix the total"',
        'Revert "Revert "Cache totals""\n\nThis reverts commit 0123abcd.',
    ],
)
def test_not_fixes(message):
    assert RULES.evidence(message) is None


def test_evidence_names_the_issue_and_the_introducers():
    assert RULES.evidence("Fix overflow\n\nResolves owner/name#7").issue == "owner/name#7"
    assert RULES.evidence("Sort\n\nFixes: 0123abc\nFixes: 4567def").introducers == ("0123abc", "4567def")


def test_settings_replace_keywords_and_add_patterns():
    rules = MessageRules(FixSettings(keywords=("behebe",), patterns=(r"^BUG-\d+",), ignore=("^wip",), bots=("^ci ",)))
    assert rules.evidence("Behebe Absturz")
    assert rules.evidence("BUG-1 add a guard").method == "pattern"
    assert not rules.evidence("Fix crash")
    assert not rules.evidence("WIP behebe Absturz")
    assert rules.is_bot(Author("CI runner", "ci@example.com", 0))
    assert not rules.is_bot(Author("Abbot", "abbot@example.com", 0))


@pytest.mark.parametrize(
    "wrapper",
    [
        "Merge pull request #3 from dev/topic\n\n{}",
        "Merge branch 'topic' into 'main'\n\n{}\n\nSee merge request shop/cart!3",
        "Merge pull request '{}' (#3) from topic into main",
        "Merged in topic (pull request #3)\r\n\r\n{}\r\n\r\nApproved-by: Tester",
        "Pull request #3: {}\n\nMerge in SHOP/cart from topic to main",
        "Merged PR 3: {}\n\nRelated work items: #45",
        "Merge shop/cart#3: {}",
        'Merge "{}" into main',
        "Auto merge of #3 - dev:topic, r=tester\n\n{}",
        "[PATCH 2/3] {}",
        "Totals (#3)\n\n* {}\n\n* test: cover it",
        f"Squashed commit of the following:\n\ncommit {'5c1e' * 10}\nAuthor: T <t@example.com>\n\n    {{}}",
        f"Squashed commit of the following:\n\ncommit {'5c1e' * 10}\n\n    Fix it\n\ncommit {'6d2f' * 10}\n\n    {{}}",
    ],
)
def test_the_title_inside_a_wrapper_decides(wrapper):
    assert RULES.evidence(wrapper.format("fix: round the total of a cart")).method == "conventional"
    assert RULES.evidence(wrapper.format("feat: report a crash")) is None


@pytest.mark.parametrize("title", ["Add coupons (#3)", "feat: coupons (#3)", "Coupons (#3)"])
@pytest.mark.parametrize(
    "later",
    [
        '* Revert "Add a cache"\n\nThis reverts commit 0123abcd.',
        "* Keep the order\n\nFixes: 0123abcd4567",
        "* Fix the new field's label",
    ],
)
def test_a_squashed_feature_is_no_fix_for_mending_itself(title, later):
    assert RULES.evidence(f"{title}\n\n* Add a cache\n\n{later}\n\n* Add the coupon field") is None


@pytest.mark.parametrize(
    ("fix", "typo", "feature"),
    [
        ("修复购物车为空时的崩溃", "修复错别字", "新增修复工具"),
        ("解決登入失敗的問題", "修正拼寫錯誤", "新增錯誤處理"),
        ("カートが空のときに落ちる不具合を修正", "誤字を修正", "クーポン機能を追加"),
        ("장바구니 합계 오류 수정", "오타 수정", "쿠폰 수정 기능 추가"),
        ("Se corrigió el cálculo del total", "Corrige errores ortográficos", "Agrega un arreglo de cupones"),
        ("Correção do cálculo do total", "Corrige erro de digitação", "Adiciona correção automática"),
        ("Correction du plantage au démarrage", "Corrige une faute de frappe", "Ajoute un correctif manuel"),
        ("Risolto il problema del totale", "Corretto un refuso", "Aggiunge i buoni"),
        ("Absturz bei leerem Warenkorb behoben", "Tippfehler korrigiert", "Gutscheine hinzugefügt"),
        ("Fout in het totaal opgelost", "Typefout gecorrigeerd", "Kortingsbonnen toegevoegd"),
        ("Исправлен вылет при добавлении товара", "Исправлена опечатка", "Добавлено исправление адресов"),
        ("Виправлено помилку в кошику", "Виправлено коментарі", "Додано купони"),
        ("Poprawiono błąd w koszyku", "Naprawiono literówkę", "Dodano kupony"),
        ("Sepet toplamı düzeltildi", "Yazım hatası düzeltildi", "Kupon eklendi"),
        ("Perbaiki total keranjang", "Perbaiki salah ketik", "Tambah kupon"),
        ("Sửa lỗi tính tổng", "Sửa lỗi chính tả", "Thêm mã giảm giá"),
        ("カートの合計をfix", "typoを修正", "prefixを追加"),
    ],
)
def test_other_languages(fix, typo, feature):
    assert RULES.evidence(fix).is_sure
    assert RULES.evidence(typo) is None
    assert RULES.evidence(feature) is None


@pytest.mark.parametrize(
    ("message", "is_sure"),
    [
        ("Fix the total", True),
        ("fix(cart): round once", True),
        ("Keep the order\n\nFixes: 0123abcd4567", True),
        ("Merge commit from fork", True),
        ("Round the total once\n\nCloses-Bug: #123", True),
        ("fix(docs): name the flag", False),
        ("Fix error message", False),
        ("Fix the build\n\nFixes: 0123abcd4567", False),
        ("Round the total once\n\nFixes #123", False),
        ("Client does not reconnect", False),
        ("Don't free the buffer twice", False),
    ],
)
def test_only_a_declared_fix_is_sure(message, is_sure):
    assert RULES.evidence(message).is_sure is is_sure


def test_a_fix_that_the_classifier_doubts_stays_listed_but_is_not_sure():
    doubting = MessageRules(FixSettings(), {"constant": -5})
    assert doubting.evidence("Fix the total") == Evidence("keyword", "fix", is_sure=False)
    assert doubting.evidence("fix: round the total").is_sure
    assert doubting.merge_evidence("Merge branch 'fix-total'").text == "fix"
    assert doubting.evidence("Totals (#3)\n\n* Fix the total\n\n* Add a test").text == "fix"


def test_own_keywords_also_replace_the_languages_and_the_classifier():
    rules = MessageRules(FixSettings(keywords=("排障", "mend")))
    assert rules.evidence("购物车排障完成")
    assert rules.evidence("合計をmend")
    assert not rules.evidence("Amend the total")
    assert not rules.evidence("修复崩溃")
    assert not rules.evidence("Don't free the buffer twice")
