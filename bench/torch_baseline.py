"""The parser of Dozat, Qi and Manning (2017) in PyTorch, as fast as we can make it: the baseline for training speed.

It gets every advantage: the library's fused LSTM (so no recurrent dropout), batches of equally long sentences that
are built once, each distinct word spelt once a batch, fused Adam, and no validation.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

EMBEDDING, CHAR_HIDDEN, HIDDEN, LAYERS, ARC, LABEL, DROPOUT = 100, 400, 200, 3, 400, 100, 0.33
NO_HEAD, IMPOSSIBLE = -1, -1e4
PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16}


class Word(NamedTuple):
    form: str
    upos: str
    xpos: str
    head: int
    label: str


Sentence = list[Word]
ROOT = Word("<root>", "<root>", "<root>", NO_HEAD, "<root>")


def read(path: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    with gzip.open(path, "rt", encoding="utf-8") if path.endswith(".gz") else open(path, encoding="utf-8") as lines:
        for line in lines:
            cells = line.split("\t")
            if cells[0] == "1":
                sentences.append([ROOT])
            if cells[0].isdigit():
                sentences[-1].append(Word(cells[1].lower(), cells[3], cells[4], int(cells[6]), cells[7]))
    return sentences


class Numbering:
    """Numbers strings from 1. 0 is padding, and the rare."""

    def __init__(self, strings: Iterable[str], at_least: int = 1) -> None:
        self.numbers = {s: i for i, (s, n) in enumerate(Counter(strings).most_common(), 1) if n >= at_least}
        self.size = len(self.numbers) + 1

    def __call__(self, string: str) -> int:
        return self.numbers.get(string, 0)


class Lexicon:
    def __init__(self, words: list[Word]) -> None:
        self.forms = Numbering((w.form for w in words), at_least=2)
        self.chars = Numbering(c for w in words for c in w.form)
        self.upos = Numbering(w.upos for w in words)
        self.xpos = Numbering(w.xpos for w in words)
        self.labels = Numbering(w.label for w in words)


@dataclass
class Padded:
    values: Tensor
    lengths: Tensor

    @staticmethod
    def of(rows: list[list[int]], device: str, padding: int = 0) -> "Padded":
        values = rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding)
        return Padded(values.to(device), torch.tensor([len(row) for row in rows]))


class Batch:
    def __init__(self, sentences: list[Sentence], lexicon: Lexicon, device: str) -> None:
        distinct = sorted({w.form for s in sentences for w in s}, key=len, reverse=True)
        place = {form: i for i, form in enumerate(distinct)}
        self.spellings = Padded.of([[lexicon.chars(c) for c in form] for form in distinct], device)
        self.forms = Padded.of([[lexicon.forms(w.form) for w in s] for s in sentences], device)
        self.spelling_of = Padded.of([[place[w.form] for w in s] for s in sentences], device).values
        self.upos = Padded.of([[lexicon.upos(w.upos) for w in s] for s in sentences], device).values
        self.xpos = Padded.of([[lexicon.xpos(w.xpos) for w in s] for s in sentences], device).values
        self.heads = Padded.of([[w.head for w in s] for s in sentences], device, NO_HEAD).values
        sentence, position = (self.heads != NO_HEAD).nonzero(as_tuple=True)
        self.word_rows = sentence * self.heads.shape[1] + position
        self.head_rows = sentence * self.heads.shape[1] + self.heads[sentence, position]
        self.labels = torch.tensor([lexicon.labels(w.label) for s in sentences for w in s[1:]], device=device)


def divide(sentences: list[Sentence], batch_words: int) -> list[list[Sentence]]:
    groups: list[list[Sentence]] = []
    words = batch_words
    for sentence in sorted(sentences, key=len, reverse=True):
        if words >= batch_words:
            groups.append([])
            words = 0
        groups[-1].append(sentence)
        words += len(sentence) - 1
    return groups[:-1] if len(groups) > 1 and 2 * words < batch_words else groups


def recur(lstm: nn.LSTM, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Gives the outputs and the last cells. cuDNN is fastest on packed input, and oneDNN's fused LSTM needs padding."""
    if not x.is_cuda:
        outputs, (_, cells) = lstm(x)
        return outputs, cells
    outputs, (_, cells) = lstm(rnn.pack_padded_sequence(x, lengths, batch_first=True))
    return rnn.pad_packed_sequence(outputs, batch_first=True)[0], cells


class Parser(nn.Module):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.forms, self.chars, self.upos, self.xpos = (
            nn.Embedding(known.size, EMBEDDING) for known in (lexicon.forms, lexicon.chars, lexicon.upos, lexicon.xpos)
        )
        self.speller = nn.LSTM(EMBEDDING, CHAR_HIDDEN, batch_first=True)
        self.attention = nn.Linear(CHAR_HIDDEN, 1, bias=False)
        self.spelt = nn.Linear(2 * CHAR_HIDDEN, EMBEDDING)
        self.encoder = nn.LSTM(2 * EMBEDDING, HIDDEN, LAYERS, batch_first=True, dropout=DROPOUT, bidirectional=True)
        self.views = nn.Linear(2 * HIDDEN, 2 * ARC + 2 * LABEL)
        self.wanted_head = nn.Linear(ARC, ARC)
        self.label_forms = nn.Linear(LABEL, lexicon.labels.size * LABEL, bias=False)
        self.label_terms = nn.Linear(2 * LABEL, lexicon.labels.size)
        self.dropout = nn.Dropout(DROPOUT)

    def spell(self, spellings: Padded) -> Tensor:
        states, cells = recur(self.speller, self.chars(spellings.values), spellings.lengths)
        scores = self.attention(self.dropout(states)).masked_fill(spellings.values.unsqueeze(2) == 0, IMPOSSIBLE)
        spelt: Tensor = self.spelt(torch.cat([(scores.softmax(1) * states).sum(1), cells[0]], 1))
        return spelt

    def forward(self, batch: Batch) -> Tensor:
        words = self.forms(batch.forms.values) + functional.embedding(batch.spelling_of, self.spell(batch.spellings))
        inputs = torch.cat([words, self.upos(batch.upos) + self.xpos(batch.xpos)], 2)
        states, _ = recur(self.encoder, self.dropout(inputs), batch.forms.lengths)
        views = self.dropout(self.views(self.dropout(states)).relu())
        arc_dep, arc_head, label_dep, label_head = views.split([ARC, ARC, LABEL, LABEL], 2)

        arcs = torch.bmm(self.wanted_head(arc_dep), arc_head.transpose(1, 2))
        arcs = arcs.masked_fill(batch.upos.unsqueeze(1) == 0, IMPOSSIBLE)
        arc_loss = functional.cross_entropy(arcs.flatten(0, 1), batch.heads.flatten(), ignore_index=NO_HEAD)

        dep = label_dep.flatten(0, 1).index_select(0, batch.word_rows)
        head = label_head.flatten(0, 1).index_select(0, batch.head_rows)
        labels = torch.bmm(self.label_forms(dep).view(len(dep), -1, LABEL), head.unsqueeze(2)).squeeze(2)
        return arc_loss + functional.cross_entropy(labels + self.label_terms(torch.cat([dep, head], 1)), batch.labels)


def words_per_second(lexicon: Lexicon, batches: list[Batch], device: str, precision: str, steps: int) -> float:
    parser = Parser(lexicon).to(device)
    adam = torch.optim.Adam(parser.parameters(), lr=2e-3, betas=(0.9, 0.9), fused=True)

    def train(chosen: list[Batch]) -> None:
        for batch in chosen:
            with torch.autocast(device, PRECISIONS[precision], enabled=precision != "fp32"):
                loss = parser(batch)
            adam.zero_grad()
            loss.backward()
            adam.step()
        loss.item()  # waits for a GPU

    # Batches differ in length, so the timed ones are spread over all. The libraries meet each shape beforehand.
    timed = [batches[i * len(batches) // steps] for i in range(steps)]
    train(list(dict.fromkeys(timed)))
    start = time.perf_counter()
    train(timed)
    return sum(len(batch.labels) for batch in timed) / (time.perf_counter() - start)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("treebank")
    flags.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    flags.add_argument("--precision", choices=list(PRECISIONS), default="bf16")
    flags.add_argument("--threads", type=int, default=2)
    flags.add_argument("--batch", type=int, default=5000)
    flags.add_argument("--steps", type=int, default=8)
    args = flags.parse_args()
    torch.set_num_threads(args.threads)
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cudnn.allow_tf32 = True
    sentences = read(args.treebank)
    lexicon = Lexicon([w for s in sentences for w in s])
    batches = [Batch(group, lexicon, args.device) for group in divide(sentences, args.batch)]
    print(json.dumps({"words_per_s": words_per_second(lexicon, batches, args.device, args.precision, args.steps)}))


if __name__ == "__main__":
    main()
