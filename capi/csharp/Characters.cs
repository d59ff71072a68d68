#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Gait
{
    public enum Kind { Player, Npc, Prop, Body }

    /// <summary>Which animation suits a character.</summary>
    public enum Locomotion { Idle, Walking, Running, Crouching, Airborne }

    /// <summary>The other 13 of the low 16 bits are the game's.</summary>
    [Flags]
    public enum Buttons : uint { None = 0, Run = 1, Jump = 2, Crouch = 4 }

    /// <summary>What the player holds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct MoveInput
    {
        /// <summary>In the world's axes. A length over 1 counts as 1.</summary>
        public double MoveX, MoveZ;
        public double Yaw, Pitch;
        public Buttons Buttons;
    }

    /// <summary>A character as it should be drawn in this frame. Its position is its feet.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Character
    {
        public readonly long Entity;
        public readonly Vec3 Position, Velocity;
        public readonly double Yaw, Pitch;
        /// <summary>How far the world turned the player's own character in this update. Add it to the camera.</summary>
        public readonly double Turned;
        public readonly Kind Kind;
        public readonly Locomotion Locomotion;
        private readonly DrawnFlags flags;
        /// <summary>Changes with each move that must not be smoothed, such as a teleport.</summary>
        public readonly int Cut;
        /// <summary>One of the game's Modes and one of its Motions, or default.</summary>
        public readonly Symbol Mode, Motion;
        /// <summary>The index of the platform that it rides, or -1.</summary>
        public readonly int Platform;
        /// <summary>Its own size, which may change in play.</summary>
        public readonly double Radius, Height, CrouchHeight;
        /// <summary>What it is playing: one of the game's Rigs and one of its Clips, or default.</summary>
        public readonly Symbol Rig, Clip;
        /// <summary>How far into the clip to draw it, with the rate and any looping applied.</summary>
        public readonly double ClipTime;

        public bool Crouched => (flags & DrawnFlags.Crouched) != 0;
        public bool Dead => (flags & DrawnFlags.Dead) != 0;
        /// <summary>The pose is a guess, past the newest snapshot.</summary>
        public bool Extrapolated => (flags & DrawnFlags.Extrapolated) != 0;
        /// <summary>The room lets this client move it.</summary>
        public bool Owned => (flags & DrawnFlags.Owned) != 0;
        /// <summary>It is drawn ahead of where interpolation has it, as the player and those who could touch it are.</summary>
        public bool Predicted => (flags & DrawnFlags.Predicted) != 0;
    }

    /// <summary>Where the engine's own physics has put the player's character.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct OwnerPose
    {
        public Vec3 Position;
        public double Yaw, Pitch;
        public Locomotion Locomotion;
        private DrawnFlags flags;
        /// <summary>The pose is ignored unless this is the own character's.</summary>
        public int Cut;

        /// <summary>Starts from where the character is. Do so again whenever its Cut changes.</summary>
        public OwnerPose(in Character own) =>
            (Position, Yaw, Pitch, Locomotion, flags, Cut) = (own.Position, own.Yaw, own.Pitch, own.Locomotion, own.Crouched ? DrawnFlags.Crouched : 0, own.Cut);

        public bool Crouched
        {
            readonly get => flags != 0;
            set => flags = value ? DrawnFlags.Crouched : 0;
        }
    }

    /// <summary>A projectile in the air. By, Launched and Weapon name it for all its flight.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Flight
    {
        public readonly long By, Launched;
        public readonly Vec3 Position, Velocity;
        /// <summary>One of the game's Projectiles.</summary>
        public readonly Symbol Weapon;
    }
}
