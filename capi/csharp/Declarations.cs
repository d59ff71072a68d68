#nullable enable
using System;
using System.ComponentModel;
using System.Runtime.InteropServices;
using System.Text;

namespace Gait
{
    /// <summary>The payload or reply of something that needs none.</summary>
    public readonly struct None { }

    /// <summary>A name in the game, such as a refusal's or a mode's. Compare it with those of Game.cs.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Symbol : IEquatable<Symbol>
    {
        internal readonly int Id;

        public Symbol(int id) => Id = id;

        public static bool operator ==(Symbol a, Symbol b) => a.Id == b.Id;
        public static bool operator !=(Symbol a, Symbol b) => a.Id != b.Id;
        public bool Equals(Symbol other) => Id == other.Id;
        public override bool Equals(object? obj) => obj is Symbol other && Id == other.Id;
        public override int GetHashCode() => Id;

        /// <summary>The name as the game wrote it, in a new string.</summary>
        public override string ToString() => Marshal.PtrToStringUTF8(Native.gait_name(Id)) ?? "";
    }

    /// <summary>Something that the game declares. Game.cs has one for each.</summary>
    public abstract class Declaration
    {
        internal readonly int Id;

        private protected Declaration(int id) => Id = id;

        public override string ToString() => new Symbol(Id).ToString();
    }

    public class Trait<T> : Declaration where T : unmanaged
    {
        public Trait(int id) : base(id) { }
    }

    /// <summary>A trait that the player writes.</summary>
    public sealed class OwnerTrait<T> : Trait<T> where T : unmanaged
    {
        public OwnerTrait(int id) : base(id) { }
    }

    public sealed class Command<TPayload, TReply> : Declaration where TPayload : unmanaged where TReply : unmanaged
    {
        public Command(int id) : base(id) { }
    }

    /// <summary>An event or an effect.</summary>
    public sealed class Event<T> : Declaration where T : unmanaged
    {
        public Event(int id) : base(id) { }
    }

    /// <summary>The game's own input fields.</summary>
    public sealed class Controls<T> : Declaration where T : unmanaged
    {
        public Controls(int id) : base(id) { }
    }

    /// <summary>Where an effect or an event came from.</summary>
    public readonly struct Sound
    {
        /// <summary>The character that it is about, or 0.</summary>
        public readonly long On;
        /// <summary>Where that is drawn, or for a coarse sound the middle of a cube whose side is Cell.</summary>
        public readonly Vec3 Position;
        public readonly double Cell;

        internal Sound(long on, Vec3 position, double cell) => (On, Position, Cell) = (on, position, cell);

        /// <summary>Whether the source is hidden behind a wall.</summary>
        public bool Coarse => Cell != 0;
    }

    /// <summary>The one result of a command.</summary>
    public readonly struct Result<TReply> where TReply : unmanaged
    {
        /// <summary>What Send returned.</summary>
        public readonly int Ticket;
        /// <summary>One of the game's Refusals, unless it was accepted. One that timed out may have run.</summary>
        public readonly Symbol Refusal;
        public readonly TReply Reply;

        internal Result(int ticket, Symbol refusal, TReply reply) => (Ticket, Refusal, Reply) = (ticket, refusal, reply);

        public bool Accepted => Refusal == default;
    }

    /// <summary>For Game.cs, whose text and bytes lie inside their structs.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static class Inline
    {
        public static void SetText(Span<byte> memory, ReadOnlySpan<char> text)
        {
            if (text.IsEmpty) return;
            int size = Encoding.UTF8.GetByteCount(text);
            if (size >= memory.Length) throw new ArgumentException($"The text takes {size} bytes of UTF-8, and its limit is {memory.Length - 1}.");
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text has a NUL in it.");
            Encoding.UTF8.GetBytes(text, memory);
        }

        public static int SetBytes(Span<byte> memory, ReadOnlySpan<byte> bytes) =>
            bytes.TryCopyTo(memory) ? bytes.Length : throw new ArgumentException($"There are {bytes.Length} bytes, and the limit is {memory.Length}.");

        public static string GetText(ReadOnlySpan<byte> memory) => UpToNul(memory).IsEmpty ? "" : Encoding.UTF8.GetString(UpToNul(memory));

        public static int CopyText(ReadOnlySpan<byte> memory, Span<char> chars) => UpToNul(memory).IsEmpty ? 0 : Encoding.UTF8.GetChars(UpToNul(memory), chars);

        public static bool IsText(ReadOnlySpan<byte> memory, ReadOnlySpan<char> text)
        {
            Span<char> chars = stackalloc char[UpToNul(memory).Length];
            return text.SequenceEqual(chars.Slice(0, CopyText(memory, chars)));
        }

        private static ReadOnlySpan<byte> UpToNul(ReadOnlySpan<byte> memory) => memory.Slice(0, memory.IndexOf((byte)0));
    }
}
