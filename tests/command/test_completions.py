"""The completions, typed at a real bash and a real zsh."""

import os
import pty
import re
import select
import subprocess

from support import BUILD, ENVIRONMENT, ROOT, CommandTest

PROMPT = "READY>"


class Shell:
    """The cases that both shells pass. A subclass has the shell's COMMAND and SETUP."""

    def setUp(self):
        super().setUp()
        self.write("my trace.pftrace", "")
        self.master, terminal = pty.openpty()
        self.addCleanup(os.close, self.master)
        env = {"TERM": "vt100", "HOME": str(self.folder), "COMPLETIONS": str(BUILD / "completions")}
        shell = subprocess.Popen(
            [self.program(self.COMMAND[0]), *self.COMMAND[1:]],
            cwd=self.folder,
            env={**ENVIRONMENT, **env},
            start_new_session=True,
            preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)),
            **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
        )
        os.close(terminal)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        self.enter(f"{self.SETUP}; PS1='{PROMPT[:2]}''{PROMPT[2:]}'", PROMPT)

    def enter(self, keys, awaited):
        os.write(self.master, f"{keys}\r".encode())
        screen = ""
        while not (found := re.search(awaited, screen, re.DOTALL)):
            self.assertTrue(select.select([self.master], [], [], 60)[0], screen)
            screen += os.read(self.master, 4096).decode(errors="replace")
        return found

    def complete(self, typed):
        """The last word after a tab. Ctrl-A goes to the start of the line."""
        printed = self.enter(f"{typed}\t\x01printf '<%s>=' ", f"<([^<>%]*)>=[^<]*{PROMPT}")
        return printed[1].rstrip(",")

    def test_every_option_of_every_program(self):
        for program in sorted((BUILD / "bin").iterdir()):
            help_text = self.succeeds([program, "--help"]).stdout
            options = re.findall(r"(?m)^  (?:-\w,|   ) (--\S+)", help_text)
            self.assertIn("--help", options)
            for option in options:
                if not any(other.startswith(option[:-1]) for other in set(options) - {option}):
                    typed = f"{program.name} {option[:-1]}"
                    self.assertEqual(self.complete(typed).rstrip("="), option, typed)

    def test_choices_modes_and_files(self):
        for typed, word in [
            ("railsum -g subs", "subsystem"),
            ("railsum --group=batt", "--group=battery"),
            ("jankblame --group c", "cause"),
            ("stacksum -p 1 -v fol", "folded"),
            ("pftrace2tsv -k frame,sli", "frame,slice"),
            ("android-capture pow", "power"),
            ("android-capture power -o my", "my trace.pftrace"),
            ("pftrace2tsv -k frame my", "my trace.pftrace"),
            ("janksum --frames my", "my trace.pftrace"),
            ("janksum --process my", "my"),
        ]:
            if word != "my" or self.can_offer_nothing():
                self.assertEqual(self.complete(typed), word, typed)

    def can_offer_nothing(self):
        return True


class Bash(Shell, CommandTest):
    COMMAND = ("bash", "--norc", "--noprofile", "-i")
    SETUP = 'set -o emacs; . "$COMPLETIONS/tabtrace"'

    def can_offer_nothing(self):
        return self.run_command(["bash", "-c", "type compopt"]).status == 0

    def test_the_words_as_bash_3_splits_them(self):
        script = "COMP_WORDS=(railsum --group=b) COMP_CWORD=1; _tabtrace railsum; echo $COMPREPLY"
        source = f". '{BUILD}/completions/tabtrace'"
        self.assertEqual(self.succeeds(["bash", "-c", f"{source}; {script}"]).stdout, "battery\n")


class Zsh(Shell, CommandTest):
    COMMAND = ("zsh", "-f", "-i")
    SETUP = 'bindkey -e; fpath=("$COMPLETIONS" $fpath); autoload compinit; compinit -u -D'


class Choices(CommandTest):
    def test_each_way_in_which_a_help_names_them(self):
        help_text = """usage: new [-g phase|cause] [FILE...]

  -g, --group GROUP           one column in place of the others
  -k, --kinds KIND,...        only these waits: binder, disk-io or gc
      --format a|b            write this instead
  -v, --view VIEW             table (default) or stacks; see the manual
  -p, --process PROCESS       only this process: a name, glob or pid
  -b, --binary BINARY[@LOAD_ADDRESS]
                              the app's [own] binary
See new(1).
"""
        awk = ["awk", *(f"-f{ROOT}/pipelines/completions/{name}.awk" for name in ("bash", "help"))]
        values = re.findall("values='(.*)'", self.succeeds(awk, help_text).stdout)
        choices = ["one of phase cause", "list of binder disk-io gc", "one of a b"]
        self.assertEqual(values, [*choices, "one of table stacks", "anything", "files"])
