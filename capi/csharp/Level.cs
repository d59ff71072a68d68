#nullable enable
using System.Collections.Generic;

namespace Gait
{
    /// <summary>The solids and markers that the room plays on.</summary>
    public sealed class Level
    {
        internal Level(Client client, int handle)
        {
            Triangle[] TrianglesOf(int platform) =>
                NativeList<Triangle>.Once((ref byte items, int capacity, int size) => Native.gait_triangles(handle, platform, ref items, capacity));

            Hash = client.Read(Text.LevelHash);
            Triangles = TrianglesOf(-1);
            Terrain = TerrainTile.ReadAll(handle, -1);

            var platforms = new Platform[client.Platforms.Length];
            for (int i = 0; i < platforms.Length; i++) platforms[i] = new Platform(client.Read(Text.PlatformName, i), TrianglesOf(i));
            Platforms = platforms;

            var listed = NativeList<NativePiece>.Once((ref byte items, int capacity, int size) => Native.gait_pieces(handle, ref items, capacity, size));
            var pieces = new Piece[listed.Length];
            for (int i = 0; i < pieces.Length; i++)
            {
                var triangles = NativeList<Triangle>.Once((ref byte items, int capacity, int size) => Native.gait_piece_triangles(handle, i, ref items, capacity));
                pieces[i] = new Piece(client.Read(Text.PieceName, i), triangles, listed[i]);
            }
            Pieces = pieces;

            var places = NativeList<NativeMarker>.Once((ref byte items, int capacity, int size) => Native.gait_markers(handle, ref items, capacity, size));
            var markers = new Marker[places.Length];
            for (int i = 0; i < markers.Length; i++) markers[i] = new Marker(client.Read(Text.MarkerName, i), client.Read(Text.MarkerExtras, i), places[i]);
            Markers = markers;
        }

        public string Hash { get; }
        /// <summary>All that does not move, but for the terrain. A large level has both in <see cref="Client.Chunks"/> instead.</summary>
        public IReadOnlyList<Triangle> Triangles { get; }
        public IReadOnlyList<TerrainTile> Terrain { get; }
        /// <summary>In the order of <see cref="Client.Platforms"/>, which says where each is.</summary>
        public IReadOnlyList<Platform> Platforms { get; }
        /// <summary>Parts and prefabs, which are not among the triangles.</summary>
        public IReadOnlyList<Piece> Pieces { get; }
        public IReadOnlyList<Marker> Markers { get; }
    }

    /// <summary>A solid that moves.</summary>
    public sealed class Platform
    {
        internal Platform(string name, Triangle[] triangles) => (Name, Triangles) = (name, triangles);

        public string Name { get; }
        /// <summary>In the platform's own frame.</summary>
        public IReadOnlyList<Triangle> Triangles { get; }
    }

    /// <summary>A part, which stands in the level until the room removes it, or a prefab, which the room may place copies of.</summary>
    public sealed class Piece
    {
        internal Piece(string name, Triangle[] triangles, in NativePiece piece) =>
            (Name, Triangles, Prefab, OneWay, Slippery, Conveyor) = (name, triangles, piece.Prefab != 0, piece.OneWay != 0, piece.Slippery, piece.Conveyor);

        public string Name { get; }
        /// <summary>A prefab's are in its own frame.</summary>
        public IReadOnlyList<Triangle> Triangles { get; }
        public bool Prefab { get; }
        public bool OneWay { get; }
        /// <summary>From 0 for firm ground to 1 for ice.</summary>
        public double Slippery { get; }
        /// <summary>The velocity at which it carries what stands on it.</summary>
        public Vec3 Conveyor { get; }
    }

    /// <summary>A named place or volume.</summary>
    public sealed class Marker
    {
        internal Marker(string name, string extras, in NativeMarker place) => (Name, Extras, Placement, Min, Max) = (name, extras, place.Placement, place.Min, place.Max);

        public string Name { get; }
        /// <summary>A JSON object, or empty.</summary>
        public string Extras { get; }
        public Placement Placement { get; }
        /// <summary>A corner of its box, in its frame.</summary>
        public Vec3 Min { get; }
        public Vec3 Max { get; }
    }
}
