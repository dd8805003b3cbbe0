//! Thrift's compact protocol as a tree, so that a test can write what no real writer would.

#[derive(Clone, Debug)]
pub enum Thrift {
    Bool(bool),
    /// A wire type, from byte (3) to i64 (6), and a value that need not fit it.
    Int(u8, i64),
    Binary(Vec<u8>),
    List(Vec<Thrift>),
    Struct(Vec<(i16, Thrift)>),
    /// A wire type and bytes that are written as they are.
    Raw(u8, Vec<u8>),
}

pub fn int32(value: i64) -> Thrift {
    Thrift::Int(5, value)
}

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value > 127 {
        bytes.push(value as u8 | 128);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

pub fn zigzag(value: i64) -> Vec<u8> {
    varint(((value << 1) ^ (value >> 63)) as u64)
}

fn take_byte(input: &mut &[u8]) -> u8 {
    *input.split_off_first().unwrap()
}

fn take_varint(input: &mut &[u8]) -> u64 {
    match take_byte(input) {
        byte @ ..128 => byte.into(),
        byte => u64::from(byte & 127) | take_varint(input) << 7,
    }
}

fn take_zigzag(input: &mut &[u8]) -> i64 {
    let value = take_varint(input);
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

impl Thrift {
    /// Takes a struct off the front of `input`.
    pub fn parse(input: &mut &[u8]) -> Self {
        let (mut fields, mut id) = (Vec::new(), 0);
        while let head @ 1.. = take_byte(input) {
            id = match head >> 4 {
                0 => take_zigzag(input) as i16,
                step => id + i16::from(step),
            };
            let value = match head & 15 {
                wire @ (1 | 2) => Self::Bool(wire == 1),
                wire => Self::parse_value(wire, input),
            };
            fields.push((id, value));
        }
        Self::Struct(fields)
    }

    fn parse_value(wire: u8, input: &mut &[u8]) -> Self {
        match wire {
            3 => Self::Int(wire, take_byte(input).into()),
            4..=6 => Self::Int(wire, take_zigzag(input)),
            8 => {
                let length = take_varint(input) as usize;
                Self::Binary(input.split_off(..length).unwrap().to_vec())
            }
            9 => {
                let head = take_byte(input);
                let count = match head >> 4 {
                    15 => take_varint(input),
                    count => count.into(),
                };
                let items = (0..count).map(|_| Self::parse_value(head & 15, input));
                Self::List(items.collect())
            }
            12 => Self::parse(input),
            _ => unreachable!("no footer or page header holds wire type {wire}"),
        }
    }

    fn wire(&self) -> u8 {
        match self {
            Self::Bool(value) => 2 - u8::from(*value),
            Self::Int(wire, _) | Self::Raw(wire, _) => *wire,
            Self::Binary(_) => 8,
            Self::List(_) => 9,
            Self::Struct(_) => 12,
        }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Bool(_) => {}
            Self::Int(3, value) => out.push(*value as u8),
            Self::Int(_, value) => out.extend(zigzag(*value)),
            Self::Raw(_, bytes) => out.extend(bytes),
            Self::Binary(bytes) => {
                out.extend(varint(bytes.len() as u64));
                out.extend(bytes);
            }
            Self::List(items) => {
                out.push((items.len().min(15) as u8) << 4 | items.first().map_or(12, Self::wire));
                if items.len() >= 15 {
                    out.extend(varint(items.len() as u64));
                }
                items.iter().for_each(|item| item.write(out));
            }
            Self::Struct(fields) => {
                let mut last = 0;
                for (id, value) in fields {
                    match id - last {
                        step @ 1..=15 => out.push((step as u8) << 4 | value.wire()),
                        _ => out.extend([value.wire()].into_iter().chain(zigzag((*id).into()))),
                    }
                    value.write(out);
                    last = *id;
                }
                out.push(0);
            }
        }
    }

    /// The values one level down, by field id or list index.
    fn children(&self) -> Vec<(i16, &Self)> {
        match self {
            Self::Struct(fields) => fields.iter().map(|(id, value)| (*id, value)).collect(),
            Self::List(items) => (0..=i16::MAX).zip(items).collect(),
            _ => Vec::new(),
        }
    }

    /// The value at a path of field ids and list indexes.
    pub fn get(&self, path: &[i16]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| match node {
            Self::List(items) => items.get(*step as usize),
            _ => Some(node.children().iter().find(|(id, _)| id == step)?.1),
        })
    }

    pub fn int(&self, path: &[i16]) -> Option<i64> {
        match self.get(path)? {
            Self::Int(_, value) => Some(*value),
            _ => None,
        }
    }

    /// The value at a path. A missing field is added, as an i32.
    pub fn at(&mut self, path: &[i16]) -> &mut Self {
        path.iter().fold(self, |node, &step| match node {
            Self::List(items) => &mut items[step as usize],
            Self::Struct(fields) => {
                let place = fields.partition_point(|(id, _)| *id < step);
                if fields.get(place).is_none_or(|(id, _)| *id != step) {
                    fields.insert(place, (step, int32(0)));
                }
                &mut fields[place].1
            }
            leaf => panic!("{leaf:?} has no child {step}"),
        })
    }

    pub fn set(&mut self, path: &[i16], value: i64) {
        let node = self.at(path);
        *node = Self::Int(node.wire(), value);
    }

    pub fn items(&mut self, path: &[i16]) -> &mut Vec<Self> {
        match self.at(path) {
            Self::List(items) => items,
            other => panic!("{other:?} is not a list"),
        }
    }

    pub fn remove(&mut self, path: &[i16]) {
        let (last, parent) = path.split_last().unwrap();
        match self.at(parent) {
            Self::Struct(fields) => fields.retain(|(id, _)| id != last),
            list => drop(list.items(&[]).remove(*last as usize)),
        }
    }

    /// The path of every value below this one.
    pub fn paths(&self) -> Vec<Vec<i16>> {
        let mut paths = Vec::new();
        for (step, child) in self.children() {
            paths.push(vec![step]);
            paths.extend(
                child
                    .paths()
                    .iter()
                    .map(|path| [&[step], &path[..]].concat()),
            );
        }
        paths
    }
}
