"""The checks of lib/'s layers and type names fail on what they should."""

import shutil

from support import TOOLS, CommandTest

# Includes, as FILE>HEADER, and the message if they are refused.
INCLUDES = [
    ("report/a.c>base/a.h report/b.c>nightly/a.h blame/a.c>stack/a.h", None),
    ("import/a.c>perfetto/a.h perfetto/a.c>ftrace/a.h perfetto/b.c>perfetto/x/a.h", None),
    ("base/a.c>tsv/a.h", "base/a.c:1: base may not include tsv/a.h"),
    ("blame/a.c>android/a.h", "may not include"),
    ("systrace/a.c>perfetto/a.h", "may not include"),
    ("power/a.c>perfetto/a.h", "may not include"),
    ("report/a.c>import/a.h", "may not include"),
    ("base/a.c>b.h", "by its path"),
    ("base/a.c>base/../tsv/a.h", "by its path"),
    ("new/a.c>base/a.h", "new has no layer"),
    ("plot/a.c>table/a.h table/b.c>plot/b.h", "these folders include each other"),
    ("json/x/a.c>json/y/a.h json/y/b.c>json/x/b.h", "these subfolders include each other"),
    ("base/a.c>base/b.h base/b.h>base/c.h base/c.c>base/a.h", "these modules include each other"),
]
DEFINITIONS = [
    "typedef struct {\n struct { int a; } inner;\n} Row;",
    "typedef enum { A, B } Row;",
    "typedef ARRAY(Other *) Row;",
    "typedef char Row[SIZE];",
    "typedef char Row __attribute__((vector_size(16)));",
    "typedef void (*Row)(int a);",
    "typedef int Row(int a);",
    "struct Row { int a; };",
    "void f(void) { typedef int Row; }",
]


class LintToolTest(CommandTest):
    def test_includes(self):
        for includes, message in INCLUDES:
            with self.subTest(includes):
                for path, header in (pair.split(">") for pair in includes.split()):
                    self.write(f"lib/{path}", f'#include "{header}"\n')
                result = self.run_command([TOOLS / "check-includes", "lib"])
                shutil.rmtree(self.folder / "lib")
                self.assertIn(message or "", result.stderr)
                self.assertEqual(result.status, 1 if message else 0, result.stderr)

    def test_a_type_name_in_two_files(self):
        self.write("lib/a/a.c", "typedef int Row;")
        for definition in DEFINITIONS:
            with self.subTest(definition):
                self.write("lib/b/b.c", definition)
                self.fails([TOOLS / "check-types", "lib"], "", "^Row is defined in .*a.c and .*b.c")

    def test_a_declaration_or_a_comment_defines_nothing(self):
        self.write("lib/a/a.c", "struct Row { int a; };")
        self.write("lib/a/a.h", "typedef struct Row Row; // typedef int Row;")
        self.succeeds([TOOLS / "check-types", "lib"])
