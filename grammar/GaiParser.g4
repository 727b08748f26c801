// The syntax of GAI, over the output of the token filter. The filter has balanced the brackets,
// dropped trailing commas and the line ends that do not count, and put each item between `Item` and
// `End`. So no decision here looks more than two tokens ahead, and an error costs only its item.
//
// Every part that the tree builder needs has a label; it reads nothing else.
parser grammar GaiParser;

options { tokenVocab = GaiLexer; }

// Statements stand here only in what is typed at a prompt.
script: (declarations+=declaration | statements+=statement)* EOF;

// ---- Declarations ----

declaration
  : TopItem modifier=Private?
    ( Import (file=String | subject=qualified)
    | Module name=Name
    | (Const | Global | Lazy) held=variable
    | Signal name=Name history=formerNames (OpenParen (fields+=field (Comma fields+=field)*)? CloseParen)?
    | routine=function
    | Extern (routine=function | Graph name=Name)
    | Enum name=Name history=formerNames OpenFields (cases+=enumCase (Comma cases+=enumCase)*)? CloseBrace
    | Struct name=Name history=formerNames OpenFields (fields+=field (Comma fields+=field)*)? CloseBrace
    | (Cell | Behaviour) name=Name history=formerNames (Colon bases+=qualified (Comma bases+=qualified)*)?
      OpenBrace contents+=member* CloseBrace
    | Extend kind=(Cell | Behaviour) subject=qualified (Colon bases+=qualified (Comma bases+=qualified)*)?
      OpenBrace contents+=member* CloseBrace
    | Graph name=Name (Assign value=expression | OpenBrace lines+=graphLine* CloseBrace)
    | Spawn subject=qualified name=Name history=formerNames values=fieldValues
    | (Setup | Explore) body=block
    | Test name=String (Seed seed=Number)? body=block
    | Always name=String body=block
    | Removed subject=qualified
    )
    End
  ;

// A name that may be a module's, as in `bees.Hive`.
qualified: parts+=Name (Dot parts+=Name)*;

// The latest comes first.
formerNames: (Was names+=qualified)*;

enumCase: name=Name history=formerNames;

// Of a struct or a signal.
field
  : name=Name history=formerNames (Colon declared=type afterType=formerNames)? (Assign value=expression)?
  | Removed gone=Name
  ;

// Which of the parts a kind of variable takes, or needs, is checked as the tree is built.
variable
  : name=Name history=formerNames (Colon declared=type afterType=formerNames)?
    (Tracks tracked=qualified)? (Assign value=expression (Tracks tracked=qualified)?)?
  ;

function: Fn name=Name takes=parameters (Arrow gives=type)? (body=block | Assign value=expression)?;
parameters: OpenParen (items+=parameter (Comma items+=parameter)*)? CloseParen;
parameter: name=Name (Colon declared=type)? (Assign value=expression)?;

type: (name=qualified | OpenSquare element=type (Colon mapped=type)? close=CloseSquare) question=Question?;

graphLine
  : Item (Node nodes+=graphNode (Comma nodes+=graphNode)* | Edge edges+=graphEdge (Comma edges+=graphEdge)*) End
  ;
graphNode: id=expression (At position=expression)?;
graphEdge: source=expression way=(Dashes | Arrow) target=expression (Cost price=expression)?;

// ---- Members of cells and behaviours ----

// Which members take a modifier, and what an abstract one leaves out, is checked as the tree is built.
member
  : Item modifier=(Override | Abstract)?
    ( (Var | Const | Lazy | Result) held=variable
    | routine=function
    | Seed value=expression
    | Update (Every value=expression)? body=block
    | On subject=qualified (OpenParen (received+=receiver (Comma received+=receiver)*)? CloseParen)? body=block
    | (Extern? Action | Offer) name=Name history=formerNames takes=parameters? rules=clauses?
    | (Goal | Choice | Work) name=Name history=formerNames rules=clauses
    | (Fact | Removed) name=Name
    | Graph name=Name (Assign subject=qualified)?
    | Without kind=(Action | Offer | Goal | Choice | Work) name=Name
    | Pick name=Mode value=expression? (For Group within=expression)?
    | Think Every value=expression
    )
    End
  ;

receiver: name=Name (Colon declared=type)?;

// Which clauses an action, offer, goal, choice or work takes is checked as the tree is built.
clauses: OpenBrace items+=clause* CloseBrace;

clause
  : Item
    ( ( When | Wants | Requires | Until | Group | Inertia | Hold | Rest | Weight | Priority | Limit
      | Cost | Duration | Retry | Slots | Accepts | Range ) value=expression
    | (Start | Tick | Reached | Finish | Cancel) body=block
    | For bindings+=binding (Comma bindings+=binding)*
    | Claims held+=claim (Comma held+=claim)*
    | Consider caption=Label? value=expression (From low=expression)? (To high=expression)? (Curve shape=call)?
    | Penalty value=expression For lasting=expression
    | Layer names+=Name (Comma names+=Name)*
    | (Effects | Predicts) writes+=effect (Comma writes+=effect)*
    | Do (body=block | steps+=step (Comma steps+=step)*)
    | Channel name=Name
    | Preempts
    | Tags values+=expression (Comma values+=expression)*
    | (Interruptible | Combine) name=Mode
    )
    End
  ;

binding: name=Name In sequence=expression;
claim: target=expression (For pool=expression)? (Slots size=expression | Amount share=expression Of size=expression)?;
effect: target=expression write=assignment;
step: first=Name (Dot second=Name)? passed=arguments?;
call: name=qualified passed=arguments?;

// ---- Statements ----

block: OpenBrace items+=statement* CloseBrace;
statement: Item body=command End;

command
  : (Let | Var) name=Name (Colon declared=type)? Assign value=expression
  | Next value=expression write=assignment
  | value=expression write=assignment?
  | For name=Name In value=expression body=block
  | While value=expression body=block
  | Return value=expression?
  | (Despawn | Expect) value=expression
  | Send message=call To value=expression
  | Emit message=call
  | Break
  | Continue
  | Done
  | Fail
  | Wait ( isUntil=Until? value=expression
         | On subject=qualified (OpenParen (received+=receiver (Comma received+=receiver)*)? CloseParen)? )
  | Achieve value=expression
  | (Together | Race) OpenBrace legs+=leg* CloseBrace
  | Try body=block (LastElse otherwise=block)?
  | Defer body=block
  ;

// A branch of `together` or `race`.
leg: Item body=command (FatArrow sequel=command)? End;

assignment: op=(Assign | PlusAssign | MinusAssign | StarAssign | SlashAssign) value=expression;

// ---- Expressions ----

// A flat chain, which costs no recursion however long it is. The tree builder groups it, loosest
// first:  ||   &&   == != < <= > >= is   ??   ..   + -   * / %
expression: first=operand operations+=operation*;

operation
  : ( Or | And | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual | Coalesce | DotDot
    | Plus | Minus | Star | Slash | Percent ) right=operand
  | Is tested=type
  ;

operand: (prefixes+=(Bang | Minus))* base=primary suffixes+=suffix* (As casts+=type)*;

suffix
  : (Dot | QuestionDot) name=Name values=fieldValues?
  | OpenSquare subscript=expression CloseSquare
  | passed=arguments
  | Bang
  ;

primary
  : (Number | String | Tag | True | False | None | Self)
  | name=Name values=fieldValues?
  | Spawn spawned=qualified values=fieldValues
  | OpenParen inner=expression CloseParen
  | OpenSquare (emptyMap=Colon | elements+=listElement (Comma elements+=listElement)*)? CloseSquare
  | body=block
  | branches+=branch (Else branches+=branch)* (LastElse body=block)?
  | Match inner=expression OpenBrace arms+=arm* CloseBrace
  ;

listElement: first=expression (Colon second=expression)?;
fieldValues: OpenFields (items+=fieldValue (Comma items+=fieldValue)*)? CloseBrace;
fieldValue: name=Name (Colon value=expression)?;

arguments: OpenParen (items+=argument (Comma items+=argument)*)? CloseParen;
argument: (name=Name Colon)? (lambdaParameter=Name FatArrow)? value=expression;

branch: If guards+=guard (Comma guards+=guard)* body=block;
guard: (Let name=Name Assign)? value=expression;
arm: Item patterns+=expression (Comma patterns+=expression)* FatArrow body=command End;
