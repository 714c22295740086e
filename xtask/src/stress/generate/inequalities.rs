//! Writes random functions that are dense in comparisons of a few related integers, and in loops
//! that count. Those are what linear arithmetic and induction work on.

use fastrand::Rng;
use irfold_reference::world::PRELUDE;

/// The successors of each block. A block's dominators all come before it.
const GRAPHS: &[&[&[usize]]] = &[
    &[&[1, 2], &[], &[]],
    &[&[1, 4], &[2, 3], &[3], &[4, 5], &[], &[]],
    &[&[1, 3], &[2, 3], &[3, 4], &[], &[]],
    &[&[1, 2], &[1, 2], &[]],
    &[&[1], &[2, 3], &[1], &[]],
    &[&[1, 3], &[2, 3], &[1, 3], &[]],
    &[&[1, 4], &[2, 4], &[3, 1], &[1, 4], &[]],
    &[&[1, 5], &[2, 3], &[4], &[4], &[1, 5], &[]],
    &[&[1, 4], &[2, 4], &[2, 3], &[1, 4], &[]],
    &[&[1, 2], &[2, 3], &[1, 3], &[]],
];

struct Phi {
    name: String,
    block: usize,
    /// What it takes from each block that has computed its next value.
    nexts: Vec<(usize, String)>,
}

struct Writer {
    rng: Rng,
    graph: &'static [&'static [usize]],
    ty: String,
    /// `u` or `s`: most comparisons and flags of one function agree on that.
    sign: char,
    flag_chance: u8,
    block: usize,
    /// For each block, its instructions and its integers.
    code: Vec<Vec<String>>,
    values: Vec<Vec<String>>,
    count: usize,
}

impl Writer {
    fn chance(&mut self, hundredths: u8) -> bool {
        self.rng.u8(..100) < hundredths
    }

    fn one_of(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default()
    }

    fn predecessors(&self, block: usize) -> Vec<usize> {
        (0..self.graph.len()).filter(|&from| self.graph[from].contains(&block)).collect()
    }

    fn dominates(&self, above: usize, block: usize) -> bool {
        let (mut reached, mut next) = (Vec::from_iter((above != 0).then_some(0)), 0);
        while let Some(&from) = reached.get(next) {
            for &to in self.graph[from] {
                reached.extend((to != above && !reached.contains(&to)).then_some(to));
            }
            next += 1;
        }
        !reached.contains(&block)
    }

    fn variable(&mut self, block: usize) -> String {
        let above = (0..=block).filter(|&above| self.dominates(above, block));
        let all: Vec<_> = above.flat_map(|above| self.values[above].clone()).collect();
        let first = if self.chance(40) { all.len().saturating_sub(3) } else { 0 };
        all[self.rng.usize(first..all.len())].clone()
    }

    fn operand(&mut self, block: usize, constant_chance: u8) -> String {
        if self.chance(constant_chance) {
            return self.one_of("0 0 1 1 2 2 3 -1 -2 -4").into();
        }
        self.variable(block)
    }

    fn emit(&mut self, operation: String) -> String {
        self.count += 1;
        self.code[self.block].push(format!("%v{} = {operation}", self.count));
        format!("%v{}", self.count)
    }

    fn comparison(&mut self) -> String {
        let sign = if self.chance(90) { self.sign.to_string() } else { self.one_of("u s").into() };
        let order = sign + self.one_of("lt le gt ge");
        let predicate = if self.chance(25) { self.one_of("eq ne") } else { &order };
        let (a, b) = (self.variable(self.block), self.operand(self.block, 25));
        self.emit(format!("icmp {predicate} {} {a}, {b}", self.ty))
    }

    fn condition(&mut self) -> String {
        let first = self.comparison();
        if self.chance(85) {
            return first;
        }
        let (second, operator) = (self.comparison(), self.one_of("and or"));
        self.emit(format!("{operator} i1 {first}, {second}"))
    }

    /// Computes a new integer from `a`, by adding a constant if it `counts`.
    fn arithmetic(&mut self, a: &str, counts: bool) -> String {
        let kinds = "add add add sub sub mul shl lshr ashr udiv urem sdiv srem and and or select \
                     umin umax smin smax usub.sat checked flag freeze";
        let kind = if counts { "add" } else { self.one_of(kinds) };
        let (ty, sign) = (self.ty.clone(), self.sign);
        let b = match kind {
            _ if counts => self.one_of("1 1 1 -1 -1 2 3").into(),
            "shl" | "lshr" | "ashr" if self.chance(85) => self.one_of("1 2").into(),
            "udiv" | "urem" | "sdiv" | "srem" if self.chance(70) => self.one_of("2 3").into(),
            _ => self.operand(self.block, 50),
        };
        let operation = match kind {
            "add" | "sub" | "mul" | "shl" if self.chance(self.flag_chance) => {
                format!("{kind} n{sign}w {ty} {a}, {b}")
            }
            "select" => format!("select i1 {}, {ty} {a}, {ty} {b}", self.condition()),
            "umin" | "umax" | "smin" | "smax" | "usub.sat" => {
                format!("call {ty} @llvm.{kind}.{ty}({ty} {a}, {ty} {b})")
            }
            "checked" => {
                let (pair, operator) = (format!("{{ {ty}, i1 }}"), self.one_of("add sub mul"));
                let callee = format!("llvm.{sign}{operator}.with.overflow.{ty}");
                let call = self.emit(format!("call {pair} @{callee}({ty} {a}, {ty} {b})"));
                let overflows = self.emit(format!("extractvalue {pair} {call}, 1"));
                let fits = self.emit(format!("xor i1 {overflows}, true"));
                let user = self.one_of("@llvm.assume (...)@show");
                self.code[self.block].push(format!("call void {user}(i1 {fits})"));
                format!("extractvalue {pair} {call}, 0")
            }
            "flag" => format!("zext i1 {} to {ty}", self.comparison()),
            "freeze" => format!("freeze {ty} {a}"),
            _ => format!("{kind} {ty} {a}, {b}"),
        };
        let value = self.emit(operation);
        self.values[self.block].push(value.clone());
        value
    }

    fn write_block(&mut self, phis: &mut Vec<Phi>) {
        let (block, successors) = (self.block, self.graph[self.block]);
        for _ in 0..if self.predecessors(block).len() > 1 { self.rng.usize(1..=3) } else { 0 } {
            phis.push(Phi { name: format!("%p{}", phis.len()), block, nexts: Vec::new() });
            self.values[block].push(phis[phis.len() - 1].name.clone());
        }
        for _ in 0..self.rng.usize(0..=2) {
            let from = self.variable(block);
            self.arithmetic(&from, false);
        }
        for phi in phis.iter_mut().filter(|phi| successors.contains(&phi.block)) {
            if self.dominates(phi.block, block) {
                let counts = self.chance(65);
                phi.nexts.push((block, self.arithmetic(&phi.name, counts)));
            }
        }
        if self.chance(10) {
            let condition = self.condition();
            self.code[block].push(format!("call void @llvm.assume(i1 {condition})"));
        }
        for _ in 0..if block > 0 { self.rng.usize(1..=2) } else { 0 } {
            let asked = self.condition();
            self.code[block].push(format!("call void (...) @show(i1 {asked})"));
        }
        let terminator = match *successors {
            [a, b] => {
                let (yes, no) = if self.rng.bool() { (a, b) } else { (b, a) };
                format!("br i1 {}, label %b{yes}, label %b{no}", self.condition())
            }
            [next] => format!("br label %b{next}"),
            _ => "ret void".into(),
        };
        self.code[block].push(terminator);
    }
}

/// A module with one function, of two narrow parameters.
pub fn module(mut rng: Rng) -> String {
    let graph = GRAPHS[rng.usize(..GRAPHS.len())];
    let mut writer = Writer {
        graph,
        ty: format!("i{}", rng.u8(3..=4)),
        sign: if rng.u8(..3) == 0 { 's' } else { 'u' },
        flag_chance: [0, 30, 80][rng.usize(..3)],
        block: 0,
        code: vec![Vec::new(); graph.len()],
        values: vec![Vec::new(); graph.len()],
        count: 0,
        rng,
    };
    writer.values[0] = vec!["%a".into(), "%b".into()];
    let mut phis = Vec::new();
    for block in 0..graph.len() {
        writer.block = block;
        writer.write_block(&mut phis);
    }
    for Phi { name, block, nexts } in phis {
        let entry = |from| {
            let next = nexts.iter().find(|next| next.0 == from).map(|next| next.1.clone());
            format!("[ {}, %b{from} ]", next.unwrap_or_else(|| writer.operand(from, 40)))
        };
        let sources = (0..graph.len()).filter(|&from| graph[from].contains(&block));
        let entries: Vec<_> = sources.map(entry).collect();
        writer.code[block].insert(0, format!("{name} = phi {} {}", writer.ty, entries.join(", ")));
    }
    let [a, b] = [(); 2].map(|()| if writer.rng.bool() { "noundef" } else { "" });
    let blocks = writer.code.iter().enumerate();
    let body: String =
        blocks.map(|(at, code)| format!("b{at}:\n  {}\n", code.join("\n  "))).collect();
    format!("{PRELUDE}define void @f({0} {a} %a, {0} {b} %b) {{\n{body}}}\n", writer.ty)
}
