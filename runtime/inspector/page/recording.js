// Reads what runtime/trace/recording.cpp writes. A track is decoded only when it is first asked for.

class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0, end = bytes.length) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
  }

  get isDone() {
    return this.at >= this.end;
  }

  number() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      if (this.at >= this.end) throw new Error("the recording is damaged");
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if (byte < 128) return number;
    }
  }

  /** Steps over a length and so many bytes, and gives where they begin. */
  skipPiece() {
    const length = this.number();
    this.at += length;
    return this.at - length;
  }
}

/** @param {number} number */
function unzigzag(number) {
  return (number >>> 1) ^ -(number & 1);
}

/** One word over time. */
export class Track {
  /** @param {Reader} reader */
  constructor(reader) {
    const frames = new Int32Array(reader.end - reader.at + 1);
    const values = new Uint32Array(frames.length);
    frames[0] = -1;
    let count = 1;
    for (let slope = 0; !reader.isDone; ++count) {
      const entry = reader.number();
      const pause = entry % 2 === 1 ? reader.number() : 0;
      slope = (unzigzag(Math.floor(entry / 2)) + (pause === 0 ? slope : 0)) | 0;
      frames[count] = frames[count - 1] + pause + 1;
      values[count] = values[count - 1] + slope;
    }
    /** Where it changes. The first entry is a 0 before all frames. */
    this.frames = frames.slice(0, count);
    this.values = values.slice(0, count);
  }

  /**
   * The entry that holds in a frame.
   * @param {number} frame
   */
  indexAt(frame) {
    let low = 0;
    for (let high = this.frames.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (this.frames[middle] <= frame) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @param {number} frame */
  at(frame) {
    return this.values[this.indexAt(frame)];
  }

  /**
   * The frame after an entry's last.
   * @param {number} index
   */
  endOf(index) {
    return index + 1 < this.frames.length ? this.frames[index + 1] : Infinity;
  }

  /**
   * The latest frame up to `frame` whose value passes the test, or -1.
   * @param {number} frame
   * @param {(value: number) => boolean} test
   */
  latest(frame, test) {
    for (let index = this.indexAt(frame); index > 0; --index) {
      if (test(this.values[index])) return Math.min(frame, this.endOf(index) - 1);
    }
    return -1;
  }
}

const MOST_RECENT_LISTS = 8;

/** A list of words over time. It is replayed from the frame that was last asked for, or from the start. */
class ListTrack {
  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    this.begin = reader.at;
    this.frame = -1;
    /** @type {number[]} */
    this.words = [];
    /** @type {Map<number, number[]>} By frame. The panels keep asking for the same few earlier ones. */
    this.recent = new Map();
  }

  /** @param {number} frame */
  at(frame) {
    const words = this.recent.get(frame) ?? [...this.replayTo(frame)];
    this.recent.delete(frame);
    this.recent.set(frame, words);
    const [oldest] = this.recent.keys();
    if (this.recent.size > MOST_RECENT_LISTS) this.recent.delete(oldest);
    return words;
  }

  /** @param {number} frame */
  replayTo(frame) {
    const { reader, words } = this;
    if (frame < this.frame) {
      reader.at = this.begin;
      this.frame = -1;
      words.length = 0;
    }
    while (!reader.isDone) {
      const entry = reader.at;
      const next = this.frame + reader.number();
      if (next > frame) {
        reader.at = entry;
        break;
      }
      this.frame = next;
      const length = reader.number();
      while (words.length < length) words.push(0);
      words.length = length;
      for (let index = 0; index < length;) {
        index += reader.number();
        for (const end = index + reader.number(); index < end; ++index) {
          words[index] = (words[index] + unzigzag(reader.number())) >>> 0;
        }
      }
    }
    return words;
  }
}

export const SubjectKind = { clock: 0, globals: 1, graph: 2, effort: 3, cell: 4 };

const EMPTY_TRACK = new Track(new Reader(new Uint8Array(0)));

export class Subject {
  /** @param {Reader} reader */
  constructor(reader) {
    this.kind = reader.number();
    this.name = reader.number();
    this.layout = reader.number();
    this.serial = reader.number();
    this.first = reader.number();
    this.last = reader.number();
    this.trackCount = reader.number();
    const listCount = reader.number();
    this.bytes = reader.bytes;
    this.begin = reader.at;
    for (let piece = 0; piece < this.trackCount + listCount; ++piece) reader.skipPiece();
    /** @type {Track[]} */
    this.tracks = [];
    /** @type {ListTrack[]} */
    this.lists = [];
  }

  /** @param {number} frame */
  isIn(frame) {
    return frame >= this.first && frame <= this.last;
  }

  /** @param {number} index */
  piece(index) {
    const reader = new Reader(this.bytes, this.begin);
    for (let skipped = 0; skipped < index; ++skipped) reader.skipPiece();
    return new Reader(this.bytes, reader.skipPiece(), reader.at);
  }

  /** @param {number} index */
  track(index) {
    if (this.tracks[index]) return this.tracks[index];
    const reader = this.piece(index);
    return (this.tracks[index] = reader.isDone ? EMPTY_TRACK : new Track(reader));
  }

  /** @param {number} index */
  list(index) {
    return (this.lists[index] ??= new ListTrack(this.piece(this.trackCount + index)));
  }
}

/** @typedef {{ file: string, lines: string[], line: number }} Site */

export class Recording {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const reader = new Reader(bytes);
    this.bytes = bytes;
    this.iterations = reader.number();
    this.isThinned = reader.number() !== 0;
    this.isCutShort = reader.number() !== 0;
    this.frames = reader.number();
    this.blobs = Uint32Array.from({ length: reader.number() }, () => {
      const place = reader.at;
      reader.skipPiece();
      return place;
    });
    this.subjects = Array.from({ length: reader.number() }, () => new Subject(reader));
    this.decoder = new TextDecoder();
    /** @type {Map<number, string>} */
    this.texts = new Map();
    /** @type {Map<number, string[]>} */
    this.files = new Map();
  }

  /** @param {number} blob */
  bytesOf(blob) {
    const reader = new Reader(this.bytes, this.blobs[blob]);
    return this.bytes.subarray(reader.skipPiece(), reader.at);
  }

  /** @param {number} blob */
  text(blob) {
    return remember(this.texts, blob, () => this.decoder.decode(this.bytesOf(blob)));
  }

  /** @param {number} blob */
  tuple(blob) {
    const words = [];
    for (const reader = new Reader(this.bytesOf(blob)); !reader.isDone;) words.push(reader.number());
    return words;
  }

  /**
   * A tuple of records that each take so many words.
   * @param {number} blob
   * @param {number} width
   */
  rows(blob, width) {
    return inRows(this.tuple(blob), width);
  }

  /**
   * @param {number} blob
   * @returns {Site | null}
   */
  site(blob) {
    const [file, text, line] = this.tuple(blob);
    if (!file) return null;
    const lines = remember(this.files, text, () => (text === 0 ? [] : this.text(text).split(/\r\n?|\n/)));
    return { file: this.text(file), lines, line };
  }
}

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} make
 */
export function remember(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/**
 * @param {number[]} words
 * @param {number} width
 */
export function inRows(words, width) {
  return Array.from({ length: words.length / width }, (_, row) =>
    words.slice(row * width, (row + 1) * width),
  );
}

const WORD = new Uint32Array(1);
const FLOAT = new Float32Array(WORD.buffer);

/** @param {number} word */
export function floatOf(word) {
  WORD[0] = word;
  return FLOAT[0];
}

/**
 * The seconds that two tracks hold as microseconds.
 * @param {Subject} subject
 * @param {number} track
 * @param {number} frame
 */
export function secondsAt(subject, track, frame) {
  return (subject.track(track).at(frame) + (subject.track(track + 1).at(frame) | 0) * 2 ** 32) / 1e6;
}

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; ++index) bytes[index] = letters.charCodeAt(index);
  return bytes;
}
