using Gait;
using Gait.Games.Dojo;
using static Checks;

// The checks that play against the dojo's server.
internal static class Playing
{
    private static void Until(Client client, Func<bool> holds)
    {
        for (int frames = 0; !holds(); Thread.Sleep(2))
        {
            Expect(frames++ < 30_000);
            client.Update();
        }
    }

    private static Client Joined(string server)
    {
        var client = Client.Join(server);
        Until(client, () => client.Status.State == State.Playing && !client.Others.IsEmpty);
        return client;
    }

    // The level is a large terrain, on which the player spawns where four chunks meet.
    public static void Chunks(string server, string cache)
    {
        using var client = Client.Join(server, new JoinOptions { ViewDistance = 64, Cache = cache });
        var shown = new HashSet<int>();
        client.ChunkAdded += chunk => Expect(shown.Add(chunk.Index) && chunk.Terrain.Count == 4 && chunk.Terrain[0].Heights.Count == 65 * 65);
        client.ChunkRemoved += chunk => Expect(shown.Remove(chunk.Index));
        Until(client, () => client.Status.State == State.Playing && !client.Status.Waiting);
        Expect(shown.Count == 4 && client.Level.Terrain.Count == 0 && Directory.GetFiles(cache).Length == 4);
        client.SetViewpoint(new Vec3(512, 0, 512));
        Until(client, () => shown.Count >= 8);
        client.ClearViewpoint();
        Until(client, () => shown.Count == 4);
        Expect(client.Chunks.Count == 4);
    }

    public static void Garbage(string server)
    {
        using Client client = Joined(server);
        int frames = 0, said = 0, results = 0, changes = 0, flights = 0, read = 0, seats = 0;
        client.Listen(Events.Said, (_, speech) => said += speech.Text.Is("again") ? 1 : 0);
        client.OnResult(Commands.Say, result => results += result.Accepted ? 1 : 0);
        client.OnResult(Commands.Dash, result => results += result.Refusal == Refusals.Tired ? 1 : 0);
        client.Watch(Traits.Stamina, (_, stamina) => changes++);

        void Frame()
        {
            client.SetInput(new MoveInput { MoveZ = 1, Yaw = frames++ * 0.01 });
            client.Set(Controls.Sprint, new Sprint { Held = frames / 10 % 2 == 0 });
            client.Set(Traits.Badge, new Badge { Motto = "steady", Paint = new(stackalloc byte[] { (byte)frames }) });
            client.Send(Commands.Say, new Speech { Text = "again" });
            if (frames % 20 == 1) client.Send(Commands.Dash);
            if (frames % 20 == 2) client.Send(Commands.Stone, new Aim { Pitch = 1 });
            client.Update();

            Expect(client.TryGetOwn(out Character own) && client.Platforms.Length == 1 && client.Path.IsEmpty && client.Entities.Length >= 2);
            client.SetPose(new OwnerPose(own) { Cut = own.Cut ^ 1 }); // ignored, for its cut
            Span<char> name = stackalloc char[12];
            foreach (ref readonly Character other in client.Others)
                if (client.TryGet(Traits.Bag, other.Entity, out Bag bag)) read += bag.Items[2].Name.CopyTo(name);
            foreach (long entity in client.With(Traits.Badge)) Expect(client.TryGet(Traits.Badge, entity, out Badge badge) && badge.Motto.Is(entity == own.Entity ? "steady" : ""));
            Expect(client.Ray(client.Status.Eye, new Vec3(0, -1, 0), 5, out _));
            foreach (ref readonly DrawnBody body in client.Bodies) seats += client.RidersOf(body).Length;
            flights += client.Flights.Length;
            Thread.Sleep(1000 / 60);
        }
        void Run(int count)
        {
            (said, results, changes, flights, read) = (0, 0, 0, 0, 0);
            for (int end = frames + count; frames < end || said < count / 2 || results < count / 2 || changes == 0 || flights == 0;)
            {
                Expect(frames < 3000);
                Frame();
            }
        }
        // A stall can bring a frame with more notices than any before, which would grow that list.
        int answered = 0;
        client.OnResult(Commands.Say, _ => answered++);
        for (int i = 0; i < 256; i++) client.Send(Commands.Say, new Speech { Text = "" });
        Until(client, () =>
        {
            Thread.Sleep(200);
            return answered == 256;
        });
        Run(30);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int first = frames;
        Run(240);
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine($"{allocated} bytes in {frames - first} frames, with {said} events, {results} results and {changes} changes");
        Expect(allocated == 0 && read > 0 && seats > 0);

        // The counter does see garbage.
        Expect(client.Room == "main" && GC.GetAllocatedBytesForCurrentThread() > before);
    }

    public static void Misuse(string server)
    {
        Throws<GaitException>(() => Client.Join(server, new JoinOptions { Transport = "pigeon" }), "no transport \"pigeon\"");
        Throws<GaitException>(() => Client.Join(null), "options.server");
        using (var early = Client.Join(server, new JoinOptions { Room = "other" }))
        {
            Throws<GaitException>(() => early.Send(Commands.Dash), "still joining");
            Expect(!early.TryGetOwn(out _) && early.Others.IsEmpty && early.Level == null && early.Ending == "");
        }

        Client client = Joined(server);
        Throws<GaitException>(() => client.SetInput(new MoveInput { Yaw = double.NaN }), "NaN");
        Throws<GaitException>(() => client.TryGet(new Trait<Bag>(7), 1, out _), "has no id");
        Throws<GaitException>(() => client.Listen(new Event<Speech>(7), (_, _) => { }), "no such declaration");
        Throws<GaitException>(() => client.Send(Commands.Take), "needs a target");

        // The floor's top faces up when it is counter-clockwise, and so it does in Unity as A, C, B, mirrored.
        Triangle top = client.Level.Triangles.First(t => t.A.Y == 0 && t.B.Y == 0 && t.C.Y == 0);
        static double Up(Vec3 a, Vec3 b, Vec3 c) => (b - a).Z * (c - a).X - (b - a).X * (c - a).Z;
        Expect(Up(top.A, top.B, top.C) > 0 && Up(UnityAxes.Mirror(top.A), UnityAxes.Mirror(top.C), UnityAxes.Mirror(top.B)) > 0);

        // A listener that throws loses no later notice, and one that is disposed of hears no more.
        var heard = new List<string>();
        client.Listen(Events.Said, (_, _) => throw new Exception("it still listens")).Dispose();
        client.Listen(Events.Said, (_, speech) =>
        {
            if (speech.Text.ToString().StartsWith("Welcome")) return;
            heard.Add(speech.Text.ToString());
            if (speech.Text.Is("nest")) client.Update();
            if (speech.Text.Is("leave")) client.Dispose();
        });
        foreach (string word in new[] { "nest", "after", "leave", "unheard" }) client.Send(Commands.Say, new Speech { Text = word });
        Throws<InvalidOperationException>(() => Until(client, () => false), "may not call Update");
        Until(client, () => heard.Count >= 3);
        Expect(heard.SequenceEqual(new[] { "nest", "after", "leave" }));
        Throws<ObjectDisposedException>(client.Update, "Client");
        client.Dispose();
        Expect(Client.Drain(TimeSpan.FromMinutes(1)));
    }

    // Both runtimes use signals: .NET's to stop threads for its collector and to catch null references.
    public static void Collections(string server)
    {
        using Client client = Joined(server);
        var stop = new CancellationTokenSource(TimeSpan.FromSeconds(3));
        var threads = Enumerable.Range(0, 3).Select(n => new Thread(() =>
        {
            while (!stop.IsCancellationRequested)
            {
                if (n == 0) GC.Collect(0);
                else Expect(Refusals.Tired.ToString() == "tired");
                Throws<NullReferenceException>(() => _ = ((string)null).Length, "");
            }
        })).ToList();
        threads.ForEach(thread => thread.Start());
        int frames = 0;
        for (; !stop.IsCancellationRequested; frames++) client.Update();
        threads.ForEach(thread => thread.Join());
        Console.WriteLine($"{frames} updates beside {GC.CollectionCount(0)} collections");
        Expect(client.Status.State != State.Ended && frames > 0 && GC.CollectionCount(0) > 0);
    }
}
