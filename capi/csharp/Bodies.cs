#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Gait.Native;

namespace Gait
{
    /// <summary>A rigid body as it should be drawn in this frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct DrawnBody
    {
        /// <summary>Names it for all its life, so keep the engine's objects by this.</summary>
        public readonly long Key;
        /// <summary>One that the player has thrown has 0 until the room's arrives.</summary>
        public readonly long Entity;
        /// <summary>The origin of its shape.</summary>
        public readonly Vec3 Position;
        public readonly BodyRotation Rotation;
        public readonly Vec3 Velocity;
        /// <summary>The character that carries it, or 0.</summary>
        public readonly long Holder;
        /// <summary>The character whose step threw it and that step's tick, or 0.</summary>
        public readonly long ThrownBy, ThrownAt;
        /// <summary>One of the game's BodyKinds, or default.</summary>
        public readonly Symbol Kind;
        /// <summary>The same for bodies that look alike, so keep meshes by this. See <see cref="Client.ModelOf"/>.</summary>
        public readonly int Model;
        private readonly DrawnFlags flags;
        /// <summary>Changes with each teleport.</summary>
        public readonly int Cut;

        /// <summary>It is drawn ahead of where interpolation has it.</summary>
        public bool Predicted => (flags & DrawnFlags.Predicted) != 0;
        public bool Asleep => (flags & DrawnFlags.Asleep) != 0;
        /// <summary>Everything passes through a sensor, and most games do not draw one.</summary>
        public bool Sensor => (flags & DrawnFlags.Sensor) != 0;
    }

    public enum BodyForm { Sphere, Capsule, Box, Hull }

    /// <summary>All that never changes about a body.</summary>
    public sealed class BodyModel
    {
        internal BodyModel(string name, BodyPart[] parts) => (Name, Parts) = (name, parts);

        /// <summary>The body's name in the level, or empty.</summary>
        public string Name { get; }
        /// <summary>There is just one, at the origin, unless the shape is a compound.</summary>
        public IReadOnlyList<BodyPart> Parts { get; }
    }

    /// <summary>A convex shape, and its place in a body's frame.</summary>
    public sealed class BodyPart
    {
        private readonly NativePart part;

        internal BodyPart(in NativePart part, Triangle[] triangles) => (this.part, Triangles) = (part, triangles);

        public BodyForm Form => part.Form;
        public Vec3 Position => part.Position;
        public BodyRotation Rotation => part.Rotation;
        /// <summary>A box's whole sides.</summary>
        public Vec3 Size => part.Size;
        /// <summary>A sphere's or a capsule's.</summary>
        public double Radius => part.Radius;
        /// <summary>A capsule's whole length, which is along Y.</summary>
        public double Height => part.Height;
        /// <summary>A hull's surface, in the part's frame.</summary>
        public IReadOnlyList<Triangle> Triangles { get; }
    }

    public sealed partial class Client
    {
        private readonly long[] riders = new long[8];

        /// <summary>The rigid bodies, sensors too, in order of entity and then the player's newest throws.</summary>
        public ReadOnlySpan<DrawnBody> Bodies => bodies.At(updates);

        /// <summary>The character in each of a body's seats, or 0. It is valid until the next call.</summary>
        public ReadOnlySpan<long> RidersOf(in DrawnBody body) =>
            new(riders, 0, Check(gait_riders(Handle, body.Key, ref Memory(ref riders[0]), riders.Length)));

        /// <summary>Reads the shape of one of this frame's bodies. It allocates, so call it once for each Model.</summary>
        public BodyModel ModelOf(in DrawnBody body)
        {
            int model = body.Model;
            Triangle[] HullOf(int part) => NativeList<Triangle>.Once((ref byte items, int capacity, int size) => gait_hull(Handle, model, part, ref items, capacity));

            var places = NativeList<NativePart>.Once((ref byte items, int capacity, int size) => gait_parts(Handle, model, ref items, capacity, size));
            var parts = new BodyPart[places.Length];
            for (int i = 0; i < parts.Length; i++) parts[i] = new BodyPart(places[i], HullOf(i));
            return new BodyModel(Read(Text.ModelName, model), parts);
        }
    }
}
