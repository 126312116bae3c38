// Reads and writes as much of WebAssembly's binary format as trampolines.js needs.

const opcodes = {
  try: 0x06, end: 0x0b, branchTable: 0x0e, return: 0x0f, call: 0x10, callIndirect: 0x11, catchAll: 0x19,
  localGet: 0x20, localSet: 0x21, globalGet: 0x23, globalSet: 0x24, i32Const: 0x41, f32Const: 0x43, f64Const: 0x44,
};
const valueTypes = { i32: 0x7f, none: 0x40 };
const sectionIds = { types: 1, imports: 2, functions: 3, code: 10 };
const HEADER_LENGTH = 8;

// immediates holds how many variable-length numbers follow each opcode of WebAssembly 1.0, and -1 for any other.
const immediates = new Int8Array(256).fill(-1);
for (const [first, last, count] of [
  [0x00, 0x01, 0], [0x02, 0x04, 1], [0x05, 0x05, 0], [0x0b, 0x0b, 0], [0x0c, 0x0d, 1], [0x0f, 0x0f, 0], // control
  [0x10, 0x10, 1], [0x11, 0x11, 2], [0x1a, 0x1b, 0], [0x20, 0x24, 1], // calls, stack and variables
  [0x28, 0x3e, 2], [0x3f, 0x42, 1], [0x45, 0xc4, 0], // memory, constants and arithmetic
]) {
  immediates.fill(count, first, last + 1);
}

class Reader {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  more() {
    return this.at < this.bytes.length;
  }

  byte() {
    return this.bytes[this.at++];
  }

  // number reads an unsigned LEB128. It also skips a signed or a longer one, whose value it gets wrong.
  number() {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) {
        return value;
      }
    }
  }

  // sized reads bytes that follow their count.
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @type {<T>(item: (reader: Reader) => T) => T[]} */
  vector(item) {
    return Array.from({ length: this.number() }, () => item(this));
  }

  /** @type {(opcode: number) => void} */
  skipImmediates(opcode) {
    if (opcode === opcodes.f32Const || opcode === opcodes.f64Const) {
      this.at += opcode === opcodes.f32Const ? 4 : 8;
      return;
    }
    let count = opcode === opcodes.branchTable ? this.number() + 1 : immediates[opcode];
    if (count < 0) {
      throw new Error(`unknown opcode ${opcode}`);
    }
    while (count-- > 0) {
      this.number();
    }
  }
}

/** @type {(number: number) => number[]} */
function unsigned(number) {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...unsigned(number >>> 7)];
}

/** @type {(count: number, parts: Buffer[]) => Buffer} */
function counted(count, parts) {
  return Buffer.concat([Buffer.from(unsigned(count)), ...parts]);
}

/** @type {(bytes: Buffer) => Buffer} */
function sized(bytes) {
  return counted(bytes.length, [bytes]);
}

/** @type {(binary: Buffer) => {id: number, content: Buffer}[]} */
function readSections(binary) {
  const sections = [];
  for (const reader = new Reader(binary.subarray(HEADER_LENGTH)); reader.more(); ) {
    sections.push({ id: reader.byte(), content: reader.sized() });
  }
  return sections;
}

/** @typedef {{parameters: Buffer, results: Buffer}} FunctionType */

/** @type {(reader: Reader) => FunctionType} */
function readType(reader) {
  reader.byte();
  return { parameters: reader.sized(), results: reader.sized() };
}

// readImport gives a type only to a function.
/** @type {(reader: Reader) => {module: string, name: string, type?: number}} */
function readImport(reader) {
  const [FUNCTION, TABLE, GLOBAL] = [0, 1, 3];
  const names = { module: String(reader.sized()), name: String(reader.sized()) };
  const kind = reader.byte();
  if (kind === FUNCTION) {
    return { ...names, type: reader.number() };
  }
  if (kind === TABLE) {
    reader.byte();
  }
  // A global has a type and a flag. A table or a memory has a flag that says whether a maximum follows its minimum.
  const hasMaximum = reader.number() === 1 && kind !== GLOBAL;
  reader.number();
  if (hasMaximum) {
    reader.number();
  }
  return names;
}

// redirectCalls returns a function's body, in which each call to a key of targets goes to its value instead.
/** @type {(body: Buffer, targets: Map<number, Buffer>) => Buffer} */
function redirectCalls(body, targets) {
  const reader = new Reader(body);
  reader.vector((locals) => [locals.number(), locals.byte()]);
  const parts = [];
  let copied = 0;
  while (reader.more()) {
    const opcode = reader.byte();
    if (opcode !== opcodes.call) {
      reader.skipImmediates(opcode);
      continue;
    }
    const start = reader.at;
    const target = targets.get(reader.number());
    if (target) {
      parts.push(body.subarray(copied, start), target);
      copied = reader.at;
    }
  }
  return Buffer.concat([...parts, body.subarray(copied)]);
}
