# A Homebrew formula, which has not been tried: no Mac was at hand.
# `make formula` packs the latest commit, and fills in the tarball's address and checksum.
class Tabtrace < Formula
  desc "Filters that turn Perfetto traces and Instruments exports into tables"
  url "@URL@"
  sha256 "@SHA256@"

  depends_on "pkgconf" => :build
  depends_on "protobuf" => :build
  depends_on "gnuplot"
  depends_on "libcsv"
  depends_on "libxml2"
  depends_on "protobuf-c"
  depends_on "utf8proc"
  depends_on "yajl"
  depends_on "zstd"

  uses_from_macos "zlib"

  def install
    system "make", "install", "PREFIX=#{prefix}"
    # For bash-completion 1, which serves the bash of macOS and does not look in share/.
    bash_completion.install "build/completions/tabtrace"
    pkgshare.install "tests/fixtures/demo/trace.pftrace" => "sample.pftrace"
  end

  test do
    late_frames = shell_output("#{bin}/pftrace2tsv #{pkgshare}/sample.pftrace | #{bin}/jankblame")
    assert_match "com.example.feed", late_frames
  end
end
