#nullable enable
using System;
using System.Runtime.InteropServices;
using static Gait.Native;

namespace Gait
{
    /// <summary>A solid that has appeared, moved or changed in the last update, or else has gone.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct SolidChange
    {
        /// <summary>Names it for all its life, so keep the engine's objects by this.</summary>
        public readonly long Id;
        /// <summary>The player who built it, or 0.</summary>
        public readonly long Builder;
        /// <summary>The middle of a box or a ramp, or a prefab's origin.</summary>
        public readonly Placement Placement;
        /// <summary>The whole sides of a box or a ramp.</summary>
        public readonly Vec3 Size;
        /// <summary>The game's, such as a colour.</summary>
        public readonly uint Data;
        private readonly byte ramp, gone;

        /// <summary>The box is cut in half, along a slope that rises towards its own +Z.</summary>
        public bool Ramp => ramp != 0;
        public bool Gone => gone != 0;
    }

    public sealed partial class Client
    {
        /// <summary>How the solids have changed, in order. The next update replaces these, so read them after each.</summary>
        public ReadOnlySpan<SolidChange> SolidChanges => solidChanges.At(updates);

        /// <summary>The indices in the level's Pieces of the parts that are gone.</summary>
        public ReadOnlySpan<int> RemovedParts => removedParts.At(updates);

        /// <summary>Reads what never changes about one of the SolidChanges, by its index there. Triangles are in its own frame.</summary>
        public (string Kind, string Prefab, Triangle[] Triangles) FormOfSolid(int index) => (
            Read(Text.SolidKind, index), Read(Text.SolidPrefab, index),
            NativeList<Triangle>.Once((ref byte items, int capacity, int size) => gait_solid_triangles(Handle, index, ref items, capacity)));
    }
}
