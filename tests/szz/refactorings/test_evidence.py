"""What counts as evidence of a refactoring, and what only looks like it."""

import pytest

from tests.szz.refactorings.test_detection import detect


def java(*members, name="Cart"):
    return f"class {name} {{\n" + "".join(f"    {member}\n" for member in "\n".join(members).split("\n")) + "}\n"


def method(head, *body):
    return "\n".join([f"{head} {{", *(f"    {statement}" for statement in body), "}"])


def in_cart(before, after):
    return detect({"Cart.java": java(*before)}, {"Cart.java": java(*after)})


def test_an_expression_that_goes_into_a_larger_one_is_extracted():
    before = method("void print()", "String label = item.owner().fullName();", "show(label);")
    helper = method("String labelOf()", "return item == null ? NOBODY : item.owner().fullName();")
    after = before.replace("item.owner().fullName()", "labelOf()")
    assert in_cart([before], [after, helper]) == ["extract method labelOf from print"]


def test_a_call_to_new_code_extracts_nothing():
    before = method("void print()", "String label = item.owner().fullName();", "show(label);")
    helper = method("String labelOf()", "return catalogue.lookUp(code, locale);")
    assert in_cart([before], [before.replace("item.owner().fullName()", "labelOf()"), helper]) == []


def test_a_helper_with_any_number_of_arguments():
    before = method("void print()", "show(printer.render(Formats.join(name, street, town)));")
    helper = method("Page page(String... parts)", "return printer.render(Formats.join(parts));")
    after = method("void print()", "show(page(name, street, town));")
    assert in_cart([before], [after, helper]) == ["extract method page from print"]


def test_a_helper_that_is_passed_by_reference():
    before = method("void print()", "items.forEach(item -> {", "    printer.render(item.label());", "});")
    helper = method("void render(Item item)", "printer.render(item.label());")
    after = method("void print()", "items.forEach(this::render);")
    assert in_cart([before], [after, helper]) == ["extract method render from print"]


def test_a_method_that_hands_its_work_to_an_overload():
    body = ("check(order, stock);", "stock.reserve(order.items());", "ledger.record(order.total());")
    before = method("void place(Order order)", *body)
    after = [
        method("void place(Order wish)", "place(wish, true);"),
        method("void place(Order order, boolean a)", *body),
    ]
    assert "extract method place from place" in in_cart([before], after)


def test_a_parameter_is_renamed_beside_a_field_of_its_old_name():
    before = method("void setCount(int count)", "check(count);", "this.count = count;")
    after = method("void setCount(long items)", "check(items);", "this.count = items;")
    assert in_cart([before], [after]) == ["rename parameter count to items"]


@pytest.mark.parametrize(("value", "found"), [("text.split(COMMA)", ["rename variable bits to words"]), ("none", [])])
def test_a_variable_with_other_uses_is_known_by_its_value(value, found):
    before = method("void print()", "String[] bits = text.split(COMMA);", "first(bits[0]);", "last(bits[1]);")
    after = method("void print()", f"String[] words = {value};", "if (words.length > 0) showAll();")
    assert in_cart([before], [after]) == found


def test_an_edited_method_is_known_by_its_callers():
    caller = method("void print()", "show(netTotal(order), currency);")
    before = method("int netTotal(Order order)", "check(order);", "return order.price() * order.count();")
    after = method("int totalDue(Order order)", "check(order);", "return rates.convert(order.cost(), zone, day, mode);")
    assert in_cart([caller, before], [caller, after]) == []
    assert in_cart([caller, before], [caller.replace("netTotal", "totalDue"), after]) == [
        "rename method netTotal to totalDue"
    ]


def test_a_class_whose_methods_all_go_to_a_new_one_is_renamed():
    methods = [method(f"int {name}()", f"return rates.{name}(order.price() * order.count(), zone);") for name in "ab"]
    fields = [f"Meter{number} meter{number} = Meters.create{number}(LIMIT{number});" for number in range(12)]
    found = detect({"Cart.java": java(*methods)}, {"Till.java": java(*fields, *methods, name="Till")})
    assert found == ["move and rename class Cart to Till, from Cart.java to Till.java"]


EASING = """\
  easeIn: function(t) {
    return t * t * factor;
  },
  easeOut: function(t) {
    return -t * (t - 2);
  }
"""


def test_an_object_with_methods_moves_as_one():
    table, rest = f"var effects = {{\n{EASING}}};\n", "start();\n"
    found = detect({"core.js": rest + table}, {"core.js": rest, "easing.js": table})
    assert found == ["move class effects from core.js to easing.js"]


def test_functions_that_only_lose_the_function_around_them_do_not_move():
    inside = f"register({{\n{EASING}}});\n"
    assert detect({"core.js": f"module.exports = function(Chart) {{\n{inside}}};\n"}, {"core.js": inside}) == []


def test_short_callbacks_of_one_name_are_not_taken_for_each_other():
    before = "".join(f"register({{\n  check: function() {{\n    return {value};\n  }}\n}});\n" for value in "01")
    assert detect({"core.js": before}, {"core.js": before.replace("check", "hook")}) == []


def test_naming_a_new_function_without_calling_it_extracts_nothing():
    before = "class Net:\n    def start(self):\n        raise NotImplementedError\n"
    after = "class Net:\n    def start(self):\n        self.run = template(self.build)\n\n"
    after += "    def build(self):\n        raise NotImplementedError\n"
    assert detect({"net.py": before}, {"net.py": after}) == []


@pytest.mark.parametrize(("needs", "found"), [("sizes", ["extract and move method width from draw"]), ("canvas", [])])
def test_a_short_helper_in_another_file_must_be_imported(needs, found):
    before = f"var lib = require('./{needs}');\nfunction draw(box) {{\n  start();\n  return box.size();\n}}\n"
    helper = "function width(box) {\n  return box.size();\n}\n"
    after = before.replace("box.size()", "lib.width(box)")
    assert detect({"draw.js": before}, {"draw.js": after, "sizes.js": helper}) == found


def test_a_variable_is_renamed_though_some_of_its_uses_were_rewritten():
    before = method("void print()", "Page page = open();", "page.fill();", "page.turn();", "send(page);", "log(page);")
    after = method("void print()", "Page sheet = fresh(A4);", "sheet.fill();", "sheet.turn();", "queue.add(1, sheet);")
    assert in_cart([before], [after]) == ["rename variable page to sheet"]
