"""Readable names, and the app's own code."""

import sys
import unittest

from support import CommandTest, table

NEEDS_LIBIBERTY = unittest.skipIf(sys.platform == "darwin", "macOS has no libiberty")
HASH = "h0123456789abcdef"
READABLE = {
    "_ZN7Physics4stepEf": "Physics::step(float)",
    "__ZN7Physics4stepEf": "Physics::step(float)",
    "_ZN1a1bEv@plt": "a::b()@plt",
    "_ZN1aL1bEv.__uniq.1657.llvm.42": "a::b()",
    "_ZN1a1bEv$" + "8c" * 16: "a::b()",
    f"_ZN4core3ptr4drop17{HASH}E": "core::ptr::drop",
    f"_$LT$a..B$u20$as$u20$c..D$GT$::f::{HASH}": "<a::B as c::D>::f",
    f"a::f::_$u7b$$u7b$closure$u7d$$u7d$::{HASH}": "a::f::{{closure}}",
    "a::b() [clone .llvm.42]": "a::b()",
    "inflate.llvm.42": "inflate",
}
UNCHANGED = [
    "main",
    "_Z",
    "_Zebra",
    "_RET",
    "org.llvm.Foo.run",
    "a.B$1.run",
    "-[View draw]",
    "0x10",
]


class Demangle(CommandTest):
    def symbols(self, *stacks, options="-v chart"):
        data = table("stack", *((stack,) for stack in stacks))
        return [row["symbol"] for row in self.rows(f"stacksum --demangle {options}", data)]

    def test_names(self):
        self.assertEqual(self.symbols(*READABLE), list(READABLE.values()))
        self.assertEqual(self.symbols(*UNCHANGED), UNCHANGED)

    @NEEDS_LIBIBERTY
    def test_rusts_v0_names_stay_one_frame(self):
        found = self.symbols("_RINvCs15kBYyAo9fc_7mycrate1fAhj4_E", options="")
        self.assertEqual(found, ["mycrate::f::<[u8; 4]>"])

    @NEEDS_LIBIBERTY
    def test_a_rust_name_that_claims_endless_lifetimes_stays_mangled(self):
        names = [f"_RNvMINvC1a1bFG{count}_EuEu1f" for count in ("0", "z" * 10)]
        self.assertEqual(self.symbols(*names), ["<()>::f", names[1]])

    def test_names_that_become_equal_are_one_function_and_the_focus_is_readable(self):
        stacks = [f"main;_ZN1a1f17h{digits}E" for digits in (HASH[1:], HASH[:0:-1])]
        self.assertEqual(self.symbols(*stacks, options="-f a::f"), ["a::f"])
        self.assertEqual(self.symbols(*stacks, options="-v chart -f a::f"), ["a::f"] * 2)

    @NEEDS_LIBIBERTY
    def test_a_name_that_doubles_with_each_part_stays_mangled(self):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        name = "_Z1f1pIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits)
        self.assertEqual(self.symbols(name[:32])[0][:24], "f(p<int, int>, p<p<int, ")
        self.assertEqual(self.symbols(name), [name])

    def test_comparisons_drop_hashes_and_leave_other_names(self):
        for name, digits, weight in ("old", HASH[1:], 1), ("new", HASH[:0:-1], 2):
            stacks = f"_Z1fv;a::f::h{digits}", f"_Z1fv;_ZN1a1g17h{digits}E"
            self.write(f"{name}.tsv", table("stack weight", *((s, weight) for s in stacks)))
            self.succeeds(f"stacksum {name}.tsv > {name}.heavy.tsv")
        for suffix, key, prefix in ("tsv", "stack", "_Z1fv;"), ("heavy.tsv", "symbol", ""):
            rows = self.rows(f"tsvcmp old.{suffix} --vs new.{suffix}")
            found = {(row[key], row["old"], row["new"]) for row in rows if row[key] != "_Z1fv"}
            self.assertEqual(found, {(f"{prefix}a::f", "1", "2"), (f"{prefix}a::g", "1", "2")})


class Own(CommandTest):
    def folded(self, *rows, options=""):
        data = table("stack weight stack_binary", *rows)
        found = self.rows(f"stacksum --own -v folded {options}", data)
        return {row["stack"]: int(row["weight"]) for row in found}

    def test_android(self):
        rows = [
            ("libc.so`start;base.vdex`com.shop.A.draw;base.vdex`androidx.core.B.c", 1, None),
            ("[JIT app cache]`com.shop.A.draw;[JIT app cache]`void java.util.Map.get()", 2, None),
            ("base.odex`com.shop.A.draw;libart.so`jni;base.apk!libgame.so`step;0x12", 4, None),
            ("libhwui.so`draw;libGLESv2_adreno.so`0x4;[kernel.kallsyms]`ioctl", 8, None),
            (None, 16, None),
        ]
        expected = {"com.shop.A.draw": 3, "com.shop.A.draw;step": 4, "(system)": 8}
        self.assertEqual(self.folded(*rows), expected | {"(no stack)": 16})

    def test_on_apples_systems_a_path_outranks_a_name(self):
        rows = [
            ("dyld`start;App`main;Unheard`a;Metal`b;libobjc.A.dylib`send", 1, None),
            ("App`main;Unheard`a", 2, "/System/Library/PrivateFrameworks/U.framework/Unheard"),
            ("App`main;Metal`b", 4, "/private/var/containers/Bundle/App.app/Frameworks/Metal"),
        ]
        self.assertEqual(self.folded(*rows), {"main": 2, "main;b": 5})

    def test_the_focus_stays(self):
        data = table("stack", ("App`load;Foundation`copy;libsystem_malloc.dylib`malloc",))
        rows = self.rows("stacksum --own -v callers -f malloc", data)
        self.assertEqual([row["outline"] for row in rows], ["malloc", ". load"])

    def test_real_profiles_keep_their_weight_and_only_their_own_libraries(self):
        for name, libraries in {
            "profiles/simpleperf_report.trace.gz": {"", "base.vdex", "libsampleapplication.so"},
            "xctrace/time-profile-rust-basic.xml": {"", "rust_test2"},
        }.items():
            every, own = (self.rows(f"stacksum {way}", self.corpus(name)) for way in ("", "--own"))
            self.assertEqual(*(sum(int(row["self"]) for row in rows) for rows in (every, own)))
            self.assertEqual({row["library"] for row in own} | {""}, libraries)
