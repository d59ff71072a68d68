#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Gait.Native;

namespace Gait
{
    public sealed partial class Client
    {
        private readonly Dictionary<int, Chunk> chunks = new();
        private readonly List<Chunk> goneChunks = new();
        private NativeList<int>? nearChunks;
        private Level? chunksLevel;

        /// <summary>A piece of a large level has come near the player.</summary>
        public event Action<Chunk>? ChunkAdded;
        /// <summary>One has been let go. On a change of level all are, before <see cref="LevelEntered"/>.</summary>
        public event Action<Chunk>? ChunkRemoved;

        /// <summary>The pieces of a large level that are near the player.</summary>
        public IReadOnlyCollection<Chunk> Chunks => chunks.Values;

        /// <summary>Also holds the chunks around a place, such as a camera that has left the player.</summary>
        public void SetViewpoint(Vec3 at) => Check(gait_set_viewpoint(Handle, ref Memory(ref at)));

        public void ClearViewpoint() => Check(gait_set_viewpoint(Handle, ref MemoryMarshal.GetReference(Span<byte>.Empty)));

        private ReadOnlySpan<int> NearChunks =>
            (nearChunks ??= new((ref byte items, int capacity, int size) => gait_chunks(Handle, ref items, capacity))).At(updates);

        private void RemoveChunks()
        {
            goneChunks.Clear();
            // While the next level loads, the last is still shown.
            if (handle == 0 || status.State == State.Loading) return;
            foreach (Chunk chunk in chunks.Values)
                if (chunksLevel != Level || NearChunks.IndexOf(chunk.Index) < 0) goneChunks.Add(chunk);
            foreach (Chunk chunk in goneChunks)
            {
                chunks.Remove(chunk.Index);
                if (handle != 0) ChunkRemoved?.Invoke(chunk);
            }
            chunksLevel = Level;
        }

        private void AddChunks()
        {
            for (int i = 0; handle != 0 && i < NearChunks.Length; i++)
            {
                int index = nearChunks![i];
                if (chunks.ContainsKey(index)) continue;
                chunks[index] = Chunk.Read(handle, index);
                ChunkAdded?.Invoke(chunks[index]);
            }
        }
    }

    /// <summary>A piece of a large level's fixed geometry, in the world's frame.</summary>
    public sealed class Chunk
    {
        private Chunk(int index, Triangle[] triangles, TerrainTile[] terrain) => (Index, Triangles, Terrain) = (index, triangles, terrain);

        internal static Chunk Read(int handle, int index) =>
            new(index, NativeList<Triangle>.Once((ref byte items, int capacity, int size) => gait_chunk_triangles(handle, index, ref items, capacity)),
                TerrainTile.ReadAll(handle, index));

        /// <summary>Its place among the level's chunks.</summary>
        public int Index { get; }
        public IReadOnlyList<Triangle> Triangles { get; }
        public IReadOnlyList<TerrainTile> Terrain { get; }
    }

    /// <summary>A square of a heightfield. A cell is two triangles that meet from its least corner to its greatest.</summary>
    public sealed class TerrainTile
    {
        private readonly NativeTile tile;

        private TerrainTile(NativeTile tile, double[] heights, bool[] holes) => (this.tile, Heights, Holes) = (tile, heights, holes);

        internal static TerrainTile[] ReadAll(int handle, int chunk)
        {
            var found = NativeList<NativeTile>.Once((ref byte items, int capacity, int size) => gait_terrain(handle, chunk, ref items, capacity, size));
            var tiles = new TerrainTile[found.Length];
            for (int i = 0; i < tiles.Length; i++)
                tiles[i] = new TerrainTile(found[i],
                    NativeList<double>.Once((ref byte items, int capacity, int size) => gait_heights(handle, chunk, i, ref items, capacity)),
                    NativeList<bool>.Once((ref byte items, int capacity, int size) => gait_holes(handle, chunk, i, ref items, capacity)));
            return tiles;
        }

        public Vec3 Origin => tile.Origin;
        /// <summary>The metres between samples. Columns run along +X, and rows along +Z.</summary>
        public double Cell => tile.Cell;
        public int Columns => tile.Columns;
        public int Rows => tile.Rows;
        /// <summary>Each sample's height above the origin, row by row.</summary>
        public IReadOnlyList<double> Heights { get; }
        /// <summary>Whether each cell is left out, row by row. It is empty if none is.</summary>
        public IReadOnlyList<bool> Holes { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativeTile
    {
        public readonly Vec3 Origin;
        public readonly double Cell;
        public readonly int Columns, Rows;
    }
}
