#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Gait
{
    /// <summary>A place or a direction, in metres. Y is up and the axes are right-handed, as in glTF and Godot.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public readonly double Length => Math.Sqrt(X * X + Y * Y + Z * Z);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 v, double scale) => new(v.X * scale, v.Y * scale, v.Z * scale);

        public override readonly string ToString() => FormattableString.Invariant($"({X:0.###}, {Y:0.###}, {Z:0.###})");
    }

    /// <summary>A quaternion.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct BodyRotation
    {
        public readonly double X, Y, Z, W;

        public BodyRotation(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);
    }

    /// <summary>An upright place. Yaw 0 faces +Z, and a quarter turn faces +X.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Placement
    {
        public readonly Vec3 Position;
        public readonly double Yaw;
    }

    /// <summary>Counter-clockwise from the front. Unity and Godot both want A, C, B.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Triangle
    {
        public readonly Vec3 A, B, C;
    }

    /// <summary>The direction of a shot in radians, which is a weapon's payload. Pitch rises upwards.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Aim
    {
        public double Yaw, Pitch;

        /// <summary>The aim from <see cref="Status.Eye"/> to a point.</summary>
        public static Aim At(Vec3 eye, Vec3 point)
        {
            Vec3 way = point - eye;
            return new Aim { Yaw = Math.Atan2(way.X, way.Z), Pitch = Math.Atan2(way.Y, Math.Sqrt(way.X * way.X + way.Z * way.Z)) };
        }
    }

    /// <summary>What a ray or a shot met.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Hit
    {
        /// <summary>0 for the level.</summary>
        public long Entity;
        [MarshalAs(UnmanagedType.U1)] public bool Head;
        public Vec3 Point;
        public double Distance;
    }

    /// <summary>Between Gait's axes and Unity's, which are left-handed. X is mirrored, as Unity's glTF importers do.</summary>
    public static class UnityAxes
    {
        private const double Degrees = 180 / Math.PI;

        /// <summary>Converts a place or a direction, either way.</summary>
        public static Vec3 Mirror(Vec3 v) => new(-v.X, v.Y, v.Z);

        /// <summary>Converts a rotation, either way.</summary>
        public static BodyRotation MirrorRotation(BodyRotation q) => new(q.X, -q.Y, -q.Z, q.W);

        /// <summary>The degrees of eulerAngles.y for a yaw, or of eulerAngles.x for a pitch.</summary>
        public static float ToEuler(double radians) => (float)(-radians * Degrees);

        /// <summary>The yaw for eulerAngles.y, or the pitch for eulerAngles.x, from -π to π.</summary>
        public static double FromEuler(float degrees) => -Math.IEEERemainder(degrees, 360) / Degrees;
    }
}
