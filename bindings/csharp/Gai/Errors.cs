// How failures reach the game.
using System;

namespace Gai {

/// <summary>The C API's <c>gai_status</c>.</summary>
public enum Status {
  Ok, Argument, NotFound, StaleCell, WrongType, ReadOnly, Busy, State, Fault, Memory, Limit, Script, File, Version,
  Interrupted, Internal, Mismatch
}

/// <summary>A call that the runtime refused, or that failed. The world stays valid.</summary>
public sealed class GaiException : Exception {
  public GaiException(Status status, string message, Fault? fault = null) : base(message) {
    Status = status;
    Fault = fault;
  }

  public Status Status { get; }
  /// <summary>The fault in script code that made the call fail, if that was the cause.</summary>
  public Fault? Fault { get; }

  internal static unsafe void ThrowIfFailed(gai_status status, gai_error_info* error) {
    if (status != gai_status.GAI_OK) throw new GaiException((Status)status, Utf8.Decode(error->message));
  }
}

/// <summary>An error in script code at run time, such as a division by zero.</summary>
public sealed unsafe class Fault {
  internal Fault(in gai_fault fault) {
    Code = (int)fault.kind;
    Message = Utf8.Decode(fault.message);
    File = Utf8.Decode(fault.location.file);
    Line = (int)fault.location.line;
    Column = (int)fault.location.column;
    Cell = new Cell(fault.cell.id);
    CellName = Utf8.Decode(fault.cell_name);
    Iteration = fault.iteration;
  }

  /// <summary>The C API's <c>gai_fault_kind</c>.</summary>
  public int Code { get; }
  public string Message { get; }
  public string File { get; }
  public int Line { get; }
  public int Column { get; }
  public Cell Cell { get; }
  public string CellName { get; }
  public int Iteration { get; }

  public override string ToString() => $"{File}:{Line}:{Column}: {Message}" + (Cell.IsNone ? "" : $" (in {CellName})");
}

}
