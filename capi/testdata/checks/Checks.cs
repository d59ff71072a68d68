using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Gait;
using Gait.Games.The3OddThings;

// Each check that the Go test names. One that fails throws.
internal static class Checks
{
    private static void Main(string[] args)
    {
        Action check = args[0] switch
        {
            "api" => Surface.PrintApi,
            "layouts" => Surface.PrintLayouts,
            "awkward" => PrintAwkward,
            "axes" => Axes,
            "garbage" => () => Playing.Garbage(args[1]),
            "misuse" => () => Playing.Misuse(args[1]),
            "collections" => () => Playing.Collections(args[1]),
            "chunks" => () => Playing.Chunks(args[1], args[2]),
            _ => throw new ArgumentException(args[0]),
        };
        check();
    }

    public static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new Exception("expected " + what);
    }

    public static void Throws<T>(Action action, string message) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown) when (thrown.Message.Contains(message))
        {
            return;
        }
        throw new Exception($"expected {typeof(T)} with {message}");
    }

    // The bytes of bindgentest.Sample. It is in an array so that its padding starts as zeros.
    private static void PrintAwkward()
    {
        var one = new Everything[1];
        ref Everything e = ref one[0];
        (e.Class, e.Int, e.Small, e.Wide, e.Tiny, e.HPLeft) = (true, -5_000_000_000, -2, 4_000_000_000, 200, 1.25f);
        (e.Short.Text, e.Long.Text, e.Names[1]) = ("é", "123456789", "four");
        e.Blob = new(new byte[] { 1, 0, 3 });
        var row = e.Grid[1];
        row[2] = 65535;
        e.Grid[1] = row;
        (e.ToString_.Status, e.Where, e.Turn.W) = (-300, new Vec3(1, -2.5, 3), 1);
        (e.Hit.Entity, e.Hit.Head, e.Hit.Distance, e.Inner.IDs[1]) = (9, true, 4, 6);
        Console.WriteLine(Convert.ToHexString(MemoryMarshal.AsBytes(one.AsSpan())));

        Expect(e.Blob.Length == 3 && e.Blob[2] == 3 && e.Grid.Length == 2 && e.Long.Text.Is("123456789") && !e.Long.Text.Is("12345678"));
        Throws<ArgumentException>(() => one[0].Short.Text = "éé", "4 bytes of UTF-8, and its limit is 2");
        Throws<ArgumentException>(() => one[0].Long.Text = "a\0b", "NUL");
        Throws<ArgumentException>(() => one[0].Blob = new(new byte[6]), "the limit is 5");
        Throws<IndexOutOfRangeException>(() => _ = one[0].Grid[2], "");
        Throws<IndexOutOfRangeException>(() => _ = one[0].Blob[3], "");
    }

    // Unity's Quaternion.Euler turns about Z, X and then Y with the usual formulas, as CreateFromYawPitchRoll does.
    private static void Axes()
    {
        static Vector3 Single(Vec3 v) => new((float)v.X, (float)v.Y, (float)v.Z);
        const float Radians = MathF.PI / 180;
        Expect(UnityAxes.ToEuler(Math.PI / 2) == -90 && UnityAxes.Mirror(new Vec3(1, 2, 3)).X == -1);
        foreach (var way in new Vec3[] { new(0, 0, 1), new(1, 0, 0), new(-2, 1, -3), new(1, -4, 2) })
        {
            Aim aim = Aim.At(new Vec3(5, 5, 5), way + new Vec3(5, 5, 5));
            float y = UnityAxes.ToEuler(aim.Yaw), x = UnityAxes.ToEuler(aim.Pitch);
            Vector3 forward = Vector3.Transform(Vector3.UnitZ, Quaternion.CreateFromYawPitchRoll(y * Radians, x * Radians, 0));
            Expect(Vector3.Distance(forward, Vector3.Normalize(Single(UnityAxes.Mirror(way)))) < 1e-5);
            // Turning and then mirroring is mirroring and then turning.
            Quaternion turn = Quaternion.CreateFromYawPitchRoll(1, 2, 0.5f);
            BodyRotation q = UnityAxes.MirrorRotation(new BodyRotation(turn.X, turn.Y, turn.Z, turn.W));
            Vector3 turned = Vector3.Transform(Single(UnityAxes.Mirror(way)), new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W));
            Expect(Vector3.Distance(turned, Vector3.Transform(Single(way), turn) * new Vector3(-1, 1, 1)) < 1e-5);
            // Unity reads angles back as 0 to 360.
            Expect(Math.Abs(UnityAxes.FromEuler((y + 360) % 360) - aim.Yaw) < 1e-5 && Math.Abs(UnityAxes.FromEuler((x + 360) % 360) - aim.Pitch) < 1e-5);
        }
    }
}
