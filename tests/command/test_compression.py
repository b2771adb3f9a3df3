"""Sound compressed files, however they were made, and damaged ones."""

import gzip

from support import DEMO, CommandTest, table

ROWS = table("name n", *((f"row {i}", i) for i in range(100))).encode()
READERS = {
    "tsv2csv": ROWS,
    "pftrace2tsv -k rail": (DEMO / "trace.pftrace").read_bytes(),
    "xct2tsv": (DEMO / "time-profile.xml").read_bytes(),
}


class CompressionTest(CommandTest):
    def zstd(self, data, *options):
        return self.succeeds([self.program("zstd"), "-q", *options], data).bytes

    def test_long_windows_and_padding(self):
        for reader, data in READERS.items():
            expected = self.succeeds(reader, data).bytes
            first, second = gzip.compress(data[:50], 1), gzip.compress(data[50:], 1)
            for name, packed in {
                "a window of 256 MB": self.zstd(data, "--long=28"),
                "a window of 2 GB": self.zstd(data, "--long=31"),
                "gzip and one zero": first + second + bytes(1),
                "gzip and many zeros": first + second + bytes(200_000),
                "padded pieces": first + bytes(512) + second + bytes(512),
                "zstd and zeros": self.zstd(data) + bytes(10240),
            }.items():
                with self.subTest(reader=reader, form=name):
                    result = self.succeeds(reader, packed)
                    self.assertEqual((result.bytes, result.stderr), (expected, ""))

    def test_zeros_do_not_hide_damage(self):
        packed = gzip.compress(ROWS)
        self.fails("tsv2csv", packed[:-8] + bytes(512), "compressed data is corrupt")
        self.fails("tsv2csv", packed + bytes(512) + b"more", "compressed data is corrupt")

    def test_a_missing_dictionary_is_named(self):
        # The magic number, a header that names dictionary 7, and a last block of one byte.
        frame = bytes.fromhex("28b52ffd 21 07 01 090000") + b"a"
        self.fails("tsv2csv", frame, "compressed with a dictionary")
