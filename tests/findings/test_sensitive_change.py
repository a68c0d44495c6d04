import pytest

from jitguard.syntax.migrations.drops import drops_in
from tests.findings.shop import found

TABLE, COLUMN, EMPTIED = "drops the table `orders`", "drops the column `note`", "empties the table `orders`"
SQL = "db/migrations/002_tidy.sql"

# Each drops data once on its way up, and where it can, again on its way down.
MIGRATIONS = [
    (SQL, 'DROP TABLE IF EXISTS public."orders" CASCADE;\n', TABLE),
    (SQL, "\ufeffdrop table orders\r\n", TABLE),
    (SQL, "ALTER TABLE orders\n  DROP CONSTRAINT a,\n  DROP note;\n", COLUMN),
    (SQL, "BEGIN; TRUNCATE orders;\n", EMPTIED),
    (SQL, "CREATE FUNCTION f() RETURNS void AS $f$ BEGIN TRUNCATE a; END $f$;\nTRUNCATE orders;\n", EMPTIED),
    (SQL, "CREATE PROCEDURE p() BEGIN\n  TRUNCATE a;\nEND;\nTRUNCATE orders;\n", EMPTIED),
    (SQL, "/*\n - You are about to drop the column `note` on the `a` table.\n*/\n-- RedefineTables\n", COLUMN),
    ("db/migrate/1.rb", 'execute "DELETE FROM a" +\n  " WHERE b"\nexecute "DELETE FROM orders"\n', EMPTIED),
    (SQL, "DELETE FROM orders;\n", EMPTIED),
    (
        "migrations/Version1.php",
        "<?php\nfunction up($s) {\n  $s->dropTable('orders');\n}\n"
        "function down(\n  $s\n)\n: void {\n  $s->dropTable('a');\n}\n",
        TABLE,
    ),
    (SQL, "DO $$ BEGIN\n  DROP TABLE orders;\nEND $$;\n", TABLE),
    (SQL, "-- +goose Up\nDROP TABLE orders;\n-- +goose Down\nDROP TABLE carts;\n", TABLE),
    ("sql/V2__rollback.sql", "TRUNCATE TABLE [dbo].[orders]\nGO\n", EMPTIED),
    ("schema/0002_tidy.up.sql", "ALTER TABLE `orders` DROP COLUMN `note`;\n", COLUMN),
    ("prisma/migrations/1_a/migration.sql", '/* drop table a; */\nALTER TABLE "O" DROP COLUMN "note";\n', COLUMN),
    (
        "shop/migrations/0002_tidy.py",
        'operations = [\n    migrations.RemoveField(\n        model_name="order",\n        name="note",\n    ),\n]\n',
        "drops the field `note`",
    ),
    (
        "shop/migrations/0002_tidy.py",
        'def back(apps, editor):\n    editor.execute("DROP TABLE a")\n\noperations = [\n'
        '    migrations.RunSQL("DROP TABLE orders", "DROP TABLE b"),\n    migrations.RunPython(forth, back),\n'
        '    migrations.RunSQL("SELECT 1", reverse_sql=["DROP TABLE c"]),\n'
        '    migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("D")]),\n]\n',
        TABLE,
    ),
    (
        "store/versions/ab12.py",
        '"""drop table carts"""\nfrom alembic import op\ndef downgrade():\n    op.drop_table("a")\n\n'
        'def upgrade():\n    op.drop_column("orders", "note", schema="shop")\n',
        COLUMN,
    ),
    (
        "db/migrate/2024_tidy.rb",
        "def up\n  remove_column :orders, :note, :text\nend\ndef down\n  drop_table :a\nend\n",
        COLUMN,
    ),
    (
        "db/migrate/1.rb",
        "reversible do |dir|\n  dir.down { drop_table :a }\n  dir.up { drop_table :orders }\nend\n",
        TABLE,
    ),
    (
        "database/migrations/2024_tidy.php",
        "<?php\nclass T {\n  public function up(): void\n  {\n    $table->dropColumn('note');\n  }\n"
        "  public function down(): void\n  {\n    Schema::dropIfExists('a');\n  }\n}\n",
        COLUMN,
    ),
    ("database/migrations/1.php", "<?php\nDB::table('orders')->truncate();\n", "empties a table"),
    (
        "migrations/1.js",
        "exports.down = (k) =>\n  k.schema.dropTable('a');\nexports.up = (knex) => knex.schema.dropTable('orders');\n",
        TABLE,
    ),
    (
        "migrations/1.js",
        "module.exports = {\n  up: async (q) => {\n    await q.removeColumn('orders', 'note');\n  },\n"
        "  down: async (q) => {\n    await q.dropTable('a');\n  },\n};\n",
        COLUMN,
    ),
    (
        "src/migration/1-Tidy.ts",
        'class T {\n  public async up(q) {\n    await q.query(`ALTER TABLE "orders" DROP COLUMN "note"`);\n  }\n'
        '  public async down(q) {\n    await q.query(`\nDROP TABLE "a"`);\n  }\n}\n',
        COLUMN,
    ),
    (
        "Shop/Migrations/1_Tidy.cs",
        'class T {\n  override void Up(B b)\n  {\n    b.DropColumn(\n      name: "note",\n      table: "O");\n'
        '  }\n  protected override void Down(B b)\n  {\n    b.DropTable(name: "a");\n  }\n}\n',
        COLUMN,
    ),
    (
        "db/changelog/2.xml",
        '<!-- <dropTable tableName="b"/> -->\n<dropColumn tableName="orders" columnName="note"/>\n'
        '<rollback>\n<dropTable tableName="a"/>\n</rollback>\n',
        COLUMN,
    ),
    (
        "db/changelog/2.yaml",
        "- changeSet:\n    rollback:\n    - dropTable:\n        tableName: a\n"
        "    changes:\n    - dropTable:\n        tableName: orders\n",
        TABLE,
    ),
    (
        "migrations/2.go",
        'package m\nfunc upTidy(tx T) {\n\ttx.Exec("DROP TABLE orders")\n}\n'
        'func downTidy(tx T) {\n\ttx.Exec("DROP TABLE a")\n}\n',
        TABLE,
    ),
]


@pytest.mark.parametrize(("path", "text", "deed"), MIGRATIONS)
def test_only_what_a_migration_drops_on_its_way_up_counts(path, text, deed):
    assert [drop.deed for drop in drops_in(path, text.encode())] == [deed]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("migrations/2.down.sql", "DROP TABLE orders;"),
        ("migrations/2/down.sql", "DROP TABLE orders;"),
        ("db/migration/U2__tidy.sql", "DROP TABLE orders;"),
        ("schema.sql", "DROP TABLE orders;"),
        ("migrations/README.md", "DROP TABLE orders;"),
        (SQL, "-- DROP TABLE orders;\n/*\nTRUNCATE orders;\n*/\nINSERT INTO log VALUES ('drop table orders');"),
        (SQL, "CREATE TEMP TABLE copy AS SELECT 1;\nTRUNCATE copy;\nDROP TABLE copy;\nDROP TABLE tmp_orders;"),
        (SQL, "DROP TEMPORARY TABLE copy;\nDROP TABLE #copy;\nDROP INDEX a;\nDROP VIEW b;"),
        (SQL, "ALTER TABLE a ALTER COLUMN b DROP NOT NULL, ALTER c DROP DEFAULT, DROP FOREIGN KEY d;"),
        (SQL, "DELETE FROM orders\nWHERE id = 1;\nGRANT TRUNCATE ON a TO b;\nSELECT TRUNCATE(price, 2);"),
        (SQL, 'INSERT INTO "new_a" SELECT * FROM "a";\nDROP TABLE "a";\nALTER TABLE "new_a" RENAME TO "a";'),
        ("migrations/2.py", 'field(help_text="truncate names")\nstream.truncate(0)\nrun("""\n-- DROP TABLE a;\n""")'),
    ],
)
def test_what_loses_no_data_is_no_drop(path, text):
    assert drops_in(path, text.encode() + b"\n") == []


def places(repo, files):
    return [(f["severity"], f["path"], f["line"], f["message"]) for f in found(repo, "sensitive-change", files)]


def test_a_generated_migration_alone_has_a_finding_but_only_once(repo):
    repo.commit("Start", {"a.py": "x = 1\n"})
    path, text = "shop/migrations/2.py", "# Generated by Django 5.0\nsteps = [migrations.DeleteModel(name='orders')]\n"
    assert places(repo, {path: text, f"tests/{path}": text}) == [("warning", path, 2, "drops the model `orders`")]
    repo.commit("Drop")
    assert places(repo, {path: text.replace("'", '"')}) == []


def test_clearing_the_way_for_a_new_table_is_a_note(repo):
    repo.commit("Start", {"a.py": "x = 1\n"})
    assert places(repo, {SQL: "DROP TABLE IF EXISTS orders;\nCREATE TABLE orders (id int);\n"}) == [
        ("note", SQL, 1, TABLE)
    ]


def test_any_change_to_a_critical_path_is_a_warning(repo):
    files = {"pay/key.bin": b"\0a", "pay/old.py": "x = 1\n", "pay/gone.md": "Hello\n", "pay/rates.yml": "a: 1\nb: 2\n"}
    repo.commit("Start", {**files, "jitguard.toml": "[paths]\ncritical = ['pay/', '!pay/notes.txt']\n"})
    change = {"pay/key.bin": b"\0b", "pay/old.py": None, "new.py": "x = 1\n", "pay/gone.md": None}
    assert sorted(places(repo, {**change, "pay/rates.yml": "a: 1\nb: 3\n", "pay/notes.txt": "a\n"})) == [
        ("warning", "new.py", 1, "renames pay/old.py, which `paths.critical` names"),
        ("warning", "pay/gone.md", 1, "deletes a file that `paths.critical` names"),
        ("warning", "pay/key.bin", 1, "changes a file that `paths.critical` names"),
        ("warning", "pay/rates.yml", 2, "changes a file that `paths.critical` names"),
    ]
