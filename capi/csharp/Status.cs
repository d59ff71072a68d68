#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Gait
{
    public sealed class JoinOptions
    {
        /// <summary>"main" by default.</summary>
        public string? Room { get; set; }
        /// <summary>From the game's backend. Without one the player is a guest.</summary>
        public string? Token { get; set; }
        /// <summary>Forces "udp", "wt" or "ws". By default it is the best that works.</summary>
        public string? Transport { get; set; }
        /// <summary>An earlier <see cref="Client.Seat"/>, to take that seat back after a crash.</summary>
        public string? Seat { get; set; }
        /// <summary>For joining. Zero means a minute.</summary>
        public TimeSpan Timeout { get; set; }
        /// <summary>While the character is Owned, <see cref="Client.SetPose"/> alone moves it.</summary>
        public bool OwnPhysics { get; set; }
        /// <summary>Do not predict.</summary>
        public bool Thin { get; set; }
        /// <summary>Only watch: the own character is a camera that input flies.</summary>
        public bool Spectator { get; set; }
        /// <summary>As for <see cref="Client.SetInputDelay"/>.</summary>
        public TimeSpan InputDelay { get; set; }
        /// <summary>How far around the player a large level's chunks are held, from 64 to 4,096 m. Zero means 256.</summary>
        public double ViewDistance { get; set; }
        /// <summary>The folder that keeps those, or "-" for none. By default it is gait/chunks among the user's caches.</summary>
        public string? Cache { get; set; }
    }

    public enum State
    {
        Joining,
        Playing,
        /// <summary>The room has changed level, and there is nothing to draw yet.</summary>
        Loading,
        /// <summary>Play goes on, while the client resumes its seat by itself.</summary>
        Reconnecting,
        Ended,
    }

    /// <summary>Why a stay ended.</summary>
    public enum Reason
    {
        None, Closed, ProtocolDiffers, GameDiffers, LevelDiffers, RoomFull, ProtocolBroken, Kicked, SeatLost, Replaced, TooSlow,
        Crashed = 12, Unauthorized, Busy, Flooding, NoRoom, Lost, Transferred,
    }

    /// <summary>How the client stood after its last update. Times are in seconds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Status
    {
        public readonly State State;
        public readonly Reason Reason;
        internal readonly int Level;
        public readonly int TickHz;
        /// <summary>The newest predicted tick.</summary>
        public readonly long Tick;
        /// <summary>The player's own entity.</summary>
        public readonly long Self;
        /// <summary>Where the player's shots start.</summary>
        public readonly Vec3 Eye;
        public readonly double Rtt, Jitter;
        /// <summary>From 0 to 1.</summary>
        public readonly double Loss;
        /// <summary>How far in the past others are drawn.</summary>
        public readonly double Delay;
        public readonly double Radius, Height, CrouchHeight, WalkSpeed, RunSpeed, JumpSpeed, Gravity;
        private readonly int waiting;

        /// <summary>A chunk right beside the player has yet to come, and the player is held.</summary>
        public bool Waiting => waiting != 0;
    }

    /// <summary>The GAIT_ERROR constants of gait.h.</summary>
    public enum ErrorCode { Handle = -1, Argument = -2, Id = -3, Capacity = -4, State = -5, Limit = -6, Game = -7 }

    /// <summary>A call that the library refused. A lost connection or a refused command is not one.</summary>
    public sealed class GaitException : Exception
    {
        internal GaitException(ErrorCode code, string? message) : base(message) => Code = code;

        public ErrorCode Code { get; }
    }
}
