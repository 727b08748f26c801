// The tokens of GAI. The lexer accepts any input: what is not GAI becomes `OpenString` or
// `Invalid`. It reads bytes, with each one outside ASCII shown as DEL, so that its offsets are byte
// offsets. compiler/syntax/token_filter.h describes what happens between here and the parser.
lexer grammar GaiLexer;

// Made by the token filter.
tokens {
  // Every declaration, member, clause, statement and match arm lies between an opener and `End`.
  TopItem, Item, End,
  // The `{` of comma-separated fields, and the leading string of `consider`.
  OpenFields, Label,
  // An `else` that no `if` follows.
  LastElse,
  // The word after `pick`, `combine` or `interruptible`.
  Mode,
  // Words that are keywords only in their place, and names everywhere else.
  Signal, Setup, Test, Always, Explore, Removed,
  Module, Private, Extend, Override, Abstract, Without,
  Result, Seed, Update, On, Action, Offer, Goal, Choice, Work, Fact, Pick, Think,
  Claims, When, Group, Consider, Combine, Inertia, Hold, Penalty, Rest, Weight, Priority, Wants, Limit,
  Layer, Requires, Effects, Predicts, Cost, Duration, Interruptible, Until, Retry, Do, Tags, Slots,
  Accepts, Range, Start, Tick, Reached, Finish, Cancel,
  Channel, Preempts,
  Wait, Achieve, Together, Race, Try, Defer,
  Node, Edge,
  Amount, At, Curve, Every, From, Of, To, Tracks, Was
}

// The reserved words, from `As` to `While`.
As: 'as';
Behaviour: 'behaviour';
Break: 'break';
Cell: 'cell';
Const: 'const';
Continue: 'continue';
Despawn: 'despawn';
Done: 'done';
Else: 'else';
Emit: 'emit';
Enum: 'enum';
Expect: 'expect';
Extern: 'extern';
Fail: 'fail';
False: 'false';
Fn: 'fn';
For: 'for';
Global: 'global';
Graph: 'graph';
If: 'if';
Import: 'import';
In: 'in';
Is: 'is';
Lazy: 'lazy';
Let: 'let';
Match: 'match';
Next: 'next';
None: 'none';
Return: 'return';
Self: 'self';
Send: 'send';
Spawn: 'spawn';
Struct: 'struct';
True: 'true';
Var: 'var';
While: 'while';

Name: Letter WordPart*;
// Letters that follow the digits belong to the token, so that `2min` is one bad unit.
Number: Digits ('.' Digits)? ([eE] [+-] Digits)? WordPart*;
Tag: '#' Letter WordPart* ('.' WordPart+)*;
String: '"' StringPart* '"';
OpenString: '"' StringPart* '\\'?;

OpenParen: '(';
CloseParen: ')';
OpenSquare: '[';
CloseSquare: ']';
OpenBrace: '{';
CloseBrace: '}';
Comma: ',';
Colon: ':';
Semicolon: ';';
Dot: '.';
QuestionDot: '?.';
Question: '?';
Bang: '!';
Arrow: '->';
FatArrow: '=>';
Dashes: '--';

Or: '||';
And: '&&';
Equal: '==';
NotEqual: '!=';
Less: '<';
LessEqual: '<=';
Greater: '>';
GreaterEqual: '>=';
Coalesce: '??';
DotDot: '..';
Plus: '+';
Minus: '-';
Star: '*';
Slash: '/';
Percent: '%';

Assign: '=';
PlusAssign: '+=';
MinusAssign: '-=';
StarAssign: '*=';
SlashAssign: '/=';

Newline: '\n';
Space: [ \t\f]+ -> skip;
LineComment: '//' ~[\n]*;
OpenComment: '/*' -> pushMode(InComment);
Invalid: '\u007F'+ | .;

fragment Letter: [a-zA-Z_];
fragment WordPart: [a-zA-Z_0-9];
fragment Digits: [0-9] [0-9_]*;
fragment StringPart: ~["\\\n] | '\\' ~[\n];

// Block comments nest.
mode InComment;
NestedComment: '/*' -> type(OpenComment), pushMode(InComment);
CloseComment: '*/' -> popMode;
CommentText: (~[*/]+ | .) -> skip;
