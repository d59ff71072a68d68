#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Gait
{
    /// <summary>The functions of gait.h. Memory goes as a reference to its first byte, which needs no marshalling or unsafe code.</summary>
    internal static class Native
    {
        public const int AbiVersion = 2;
        private const string Library = "gaitclient";
        private const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)] public static extern int gait_abi_version();
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr gait_error();
        [DllImport(Library, CallingConvention = C)] public static extern IntPtr gait_name(int id);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_join(ref byte options, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_follow(int client);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_leave(int client);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_drain(double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_update(int client, ref byte status, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_set_input(int client, ref byte input, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_set_input_delay(int client, double seconds);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_own(int client, ref byte own, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_others(int client, ref byte others, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_hidden(int client, ref byte entities, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_set_pose(int client, ref byte pose, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_flights(int client, ref byte flights, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_path(int client, ref byte points, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_ray(int client, ref byte from, ref byte direction, double reach, ref byte hit);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_ray_part(int client, ref byte from, ref byte direction, double reach, ref byte hit, ref byte part);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_bodies(int client, ref byte bodies, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_riders(int client, long key, ref byte riders, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_parts(int client, int model, ref byte parts, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_hull(int client, int model, int part, ref byte triangles, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_entities(int client, int trait, ref byte entities, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_get(int client, int trait, long entity, ref byte value, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_set(int client, int id, ref byte value, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_send(int client, int command, long target, ref byte payload, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_notices(int client, ref byte notices, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_notice_value(int client, int index, ref byte value, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_triangles(int client, int platform, ref byte triangles, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_platforms(int client, ref byte placements, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_platform_rotations(int client, ref byte rotations, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_solid_changes(int client, ref byte solids, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_solid_triangles(int client, int index, ref byte triangles, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_removed_parts(int client, ref byte pieces, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_pieces(int client, ref byte pieces, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_piece_triangles(int client, int piece, ref byte triangles, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_markers(int client, ref byte markers, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_chunks(int client, ref byte chunks, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_chunk_triangles(int client, int chunk, ref byte triangles, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_terrain(int client, int chunk, ref byte tiles, int capacity, int size);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_heights(int client, int chunk, int tile, ref byte heights, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_holes(int client, int chunk, int tile, ref byte holes, int capacity);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_set_viewpoint(int client, ref byte at);
        [DllImport(Library, CallingConvention = C)] public static extern int gait_text(int client, int what, int index, ref byte text, int capacity);

        public static int Check(int result) =>
            result >= 0 ? result : throw new GaitException((ErrorCode)result, Marshal.PtrToStringUTF8(gait_error()));

        public static ref byte Memory<T>(ref T value) where T : unmanaged => ref MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref value, 1))[0];

        /// <summary>C's sizeof, but for a struct with no fields, which takes a byte in C# and none in the library.</summary>
        public static int Size<T>() where T : unmanaged
        {
            T value = default;
            return typeof(T) == typeof(None) ? 0 : MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref value, 1)).Length;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOptions
    {
        public IntPtr Server, Room, Token, Transport, Seat;
        public double Timeout;
        public JoinFlags Flags;
        public double InputDelay, ViewDistance;
        public IntPtr Cache;
    }

    [Flags]
    internal enum JoinFlags : uint { OwnPhysics = 1, Thin = 2, Spectator = 4 }

    [Flags]
    internal enum DrawnFlags : uint { Crouched = 1, Dead = 2, Extrapolated = 4, Owned = 8, Predicted = 16, Asleep = 32, Sensor = 64 }

    internal enum NoticeKind { Spawned = 1, Despawned, Changed, Removed, Event, Accepted, Refused, Corrected }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativeNotice
    {
        public readonly NoticeKind Kind;
        public readonly int Id;
        public readonly long Entity;
        public readonly int Ticket;
        public readonly Symbol Refusal;
        public readonly double Error;
        public readonly Vec3 Position;
        public readonly double Cell;
        public readonly byte Placed;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativeMarker
    {
        public readonly Placement Placement;
        public readonly Vec3 Min, Max;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativePiece
    {
        public readonly Vec3 Conveyor;
        public readonly double Slippery;
        public readonly byte Prefab, OneWay;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct NativePart
    {
        public readonly Vec3 Position;
        public readonly BodyRotation Rotation;
        public readonly Vec3 Size;
        public readonly double Radius, Height;
        public readonly BodyForm Form;
    }

    internal enum Text { Ending = 1, Room, Transport, Seat, LevelHash, PlatformName, MarkerName, MarkerExtras, Correction, ModelName, PieceName, SolidKind, SolidPrefab }

    /// <summary>One of the library's lists. It is read once an update at most, into an array that only grows.</summary>
    internal sealed class NativeList<T> where T : unmanaged
    {
        public delegate int Reader(ref byte items, int capacity, int size);

        private readonly Reader read;
        private T[] items = new T[32];
        private int count;
        private long readAt = -1;

        public NativeList(Reader read) => this.read = read;

        public ReadOnlySpan<T> At(long update)
        {
            if (readAt != update)
            {
                int found = Read(items.Length);
                if (found == (int)ErrorCode.Capacity)
                {
                    items = new T[Math.Max(Native.Check(Read(0)), 2 * items.Length)];
                    found = Read(items.Length);
                }
                count = Native.Check(found);
                readAt = update;
            }
            return new ReadOnlySpan<T>(items, 0, count);
        }

        /// <summary>As last read. Mono 6 cannot index a ReadOnlySpan, so the binding does not.</summary>
        public ref readonly T this[int index] => ref items[index];

        public static T[] Once(Reader read) => new NativeList<T>(read).At(0).ToArray();

        private int Read(int capacity) => read(ref Native.Memory(ref items[0]), capacity, Native.Size<T>());
    }
}
