"""Coverage-guided fuzzing: `python tests/safety/fuzz.py TARGET [libFuzzer options]`. It needs atheris."""

import os
import random
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent))

# libFuzzer leaves without unwinding, so this folder stays, and the next run goes on from its inputs.
WORK = Path(tempfile.gettempdir()) / f"mlirtext-fuzz-{os.getuid()}"
os.environ["XDG_CACHE_HOME"] = str(WORK)

with atheris.instrument_imports(include=["mlirtext"]):
    import properties
    from mutation import mutated

    import mlirtext.engine.language.compiler.declarations  # noqa: F401
    from mlirtext.syntax.encoding import decode, encode

    for name in properties.RULE_SETS:
        properties.rule_set(name)


def mutate(data, max_size, seed):
    """Half the mutations are libFuzzer's own, of bytes, and half are of tokens."""
    if seed % 2:
        return atheris.Mutate(data, max_size)
    return encode(mutated(decode(data), random.Random(seed)))[:max_size]


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in properties.TARGETS:
        sys.exit(f"name a target: {', '.join(properties.TARGETS)}")
    holds, samples = properties.TARGETS[sys.argv[1]]
    corpus = WORK / sys.argv[1]
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples()):
        (corpus / f"sample-{number}").write_bytes(encode(sample))
    defaults = ["-max_len=4096", "-timeout=30", f"-artifact_prefix={corpus}-"]
    arguments = [sys.argv[0], *defaults, *sys.argv[2:], str(corpus)]
    atheris.Setup(arguments, lambda data: holds(decode(data)), custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
