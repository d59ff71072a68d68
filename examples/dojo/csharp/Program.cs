// Plays through the dojo, and checks each thing that it sees. Usage: Dojo SERVER [TOKEN]
using System;
using System.Runtime.CompilerServices;
using System.Threading;
using Gait;
using Gait.Games.Dojo;

internal sealed class Program
{
    private readonly Client client;
    private Character own;

    // What the listeners have told so far.
    private Speech lastSaid;
    private int whooshes, bagChanges, stonesEnded, spawns, levels, bounces;
    private string correction = "";

    private static int Main(string[] args)
    {
        if (args.Length == 0)
        {
            Console.Error.WriteLine("usage: Dojo SERVER [TOKEN]");
            return 2;
        }
        using (var client = Client.Join(args[0], new JoinOptions { Token = args.Length > 1 ? args[1] : null, OwnPhysics = true }))
        {
            new Program(client).Play();
        }
        Client.Drain(TimeSpan.FromSeconds(2));
        Console.WriteLine("done");
        return 0;
    }

    private Program(Client client)
    {
        this.client = client;
        client.LevelEntered += level => levels++;
        client.Spawned += entity => spawns++;
        client.Corrected += (metres, why) => correction = why;
        client.Listen(Events.Said, (_, speech) => lastSaid = speech);
        client.Listen(Events.Whoosh, (entity, _) => whooshes += entity == Self ? 1 : 0);
        client.Listen(Events.Stone, (_, hit) => stonesEnded++);
        client.Listen(Events.BallImpact, (ball, impact) => bounces += impact.Other == 0 && impact.Speed > 1 ? 1 : 0);
        client.Watch(Traits.Bag, (entity, bag) => bagChanges += entity == Self ? 1 : 0);
    }

    private long Self => client.Status.Self;

    private void Frame()
    {
        client.Update();
        client.TryGetOwn(out own);
        // An engine would draw here.
        Thread.Sleep(1000 / 60);
    }

    private void Play()
    {
        Until(() => client.Status.State == State.Playing && !lastSaid.Text.Is(""));
        Console.WriteLine($"{lastSaid.Text}, over {client.Transport}");

        LookAround();
        KickTheBall();
        WalkAndDash();
        Train();
        Talk();
        MoveByPoses();

        Expect(Ask(Commands.Descend).Accepted);
        Until(() => levels == 2);
        Expect(client.Level.Platforms.Count == 0 && client.Platforms.IsEmpty);

        client.Send(Commands.BowOut);
        Until(() => client.Status.State == State.Ended);
        Expect(client.Status.Reason == Reason.Kicked && client.Ending == "kicked: sayonara");
    }

    private void LookAround()
    {
        Level level = client.Level;
        Expect(level.Triangles.Count == 12 && Math.Abs(level.Triangles[11].C.X) == 200);
        Expect(level.Platforms[0].Name == "lift" && Math.Abs(level.Platforms[0].Triangles[11].C.X) == 1);
        Marker gong = level.Markers[0];
        Expect(gong.Name == "gong" && gong.Placement.Position.Z == -4 && gong.Max.Y == 2 && gong.Extras == "{\"note\":\"C\"}");
        Vec3 before = client.Platforms[0].Position;
        Until(() => Math.Abs(client.Platforms[0].Position.Y - before.Y) > 0.1);
    }

    private DrawnBody BodyOf(Symbol kind)
    {
        foreach (ref readonly DrawnBody body in client.Bodies)
            if (body.Kind == kind) return body;
        return default;
    }

    private DrawnBody Ball => BodyOf(BodyKinds.Ball);

    private void KickTheBall()
    {
        Until(() => Ball.Predicted && Ball.Asleep && BodyOf(BodyKinds.Sled).Entity != 0);
        DrawnBody ball = Ball, sled = BodyOf(BodyKinds.Sled);

        // An engine would make a mesh for each Model that it has not seen.
        BodyPart sphere = client.ModelOf(ball).Parts[0], nose = client.ModelOf(sled).Parts[1];
        Expect(sphere.Form == BodyForm.Sphere && sphere.Radius == 0.3 && !ball.Sensor);
        Expect(nose.Form == BodyForm.Hull && nose.Position.Z == 1 && nose.Triangles.Count == 4);
        Expect(client.RidersOf(sled).Length == 1 && client.RidersOf(sled)[0] == 0);

        Expect(Ask(Commands.Kick).Accepted && own.Predicted);
        Until(() => Ball.Position.Z < -3 && bounces > 0 && Ball.Rotation.W < 0.9);
        Until(() => client.TryGet(Traits.Scuffs, ball.Entity, out Scuffs scuffs) && scuffs.Count > 1);
        Expect(Ball.Key == ball.Key && Ask(Commands.Kick).Refusal == Refusals.NoBall);
    }

    private Stamina Stamina => client.TryGet(Traits.Stamina, Self, out var stamina) ? stamina : throw new Exception("no stamina");

    private void WalkAndDash()
    {
        client.SetInput(new MoveInput { MoveZ = 1 });
        Until(() => own.Position.Z > 1 && own.Locomotion == Locomotion.Walking);
        client.Set(Controls.Sprint, new Sprint { Held = true });
        Until(() => Stamina.Sprinting && own.Velocity.Z > 1.9 * client.Status.WalkSpeed);
        client.SetInput(default);
        Until(() => own.Velocity.Z == 0);

        double from = own.Position.Z;
        Expect(Stamina.Dashes == 1 && Ask(Commands.Dash).Accepted);
        Expect(Stamina.Dashes == 0 && whooshes > 0);
        Until(() => own.Position.Z > from + 2.9 && own.Velocity.Z == 0);
        Symbol refusal = Ask(Commands.Dash).Refusal;
        Expect(refusal == Refusals.Tired);
        Console.WriteLine($"a second dash: {refusal}");
    }

    private void Train()
    {
        Until(() => client.Others.Length == 1 && spawns == client.Entities.Length);
        Character dummy = client.Others[0];
        Expect(dummy.Kind == Kind.Npc && dummy.Position.X == 6);

        Vec3 eye = client.Status.Eye, chest = dummy.Position + new Vec3(0, 1, 0);
        Expect(client.Ray(eye, chest - eye, 100, out Hit seen) && seen.Entity == dummy.Entity);
        Hit verdict = Ask(Commands.Bow, Aim.At(eye, chest)).Reply.Hit;
        Expect(verdict.Entity == dummy.Entity && !verdict.Head && (verdict.Point - seen.Point).Length < 0.1);

        Expect(Ask(Commands.Stone, Aim.At(eye, chest)).Accepted);
        Until(() => client.Flights.Length == 1);
        Flight stone = client.Flights[0];
        Expect(stone.Weapon == Projectiles.Stone && stone.By == Self && stone.Velocity.X > 0);
        Until(() => stonesEnded == 1);

        Item loot = Ask(Commands.Take, target: dummy.Entity).Reply;
        Expect(loot.Name.Is("café") && loot.Count == 7);
        Expect(Ask(Commands.Take, target: dummy.Entity).Refusal == Refusals.Empty);
        Bag bag = default;
        Until(() => client.TryGet(Traits.Bag, Self, out bag) && bag.Items[1].Count == 7);
        Expect(bag.Hits == 1 && bag.Items[1].Name.ToString() == "café" && bagChanges >= 3);
        Expect(client.With(Traits.Bag).Length == 2);
    }

    private void Talk()
    {
        client.Set(Traits.Badge, new Badge { Motto = "Fall seven times", Paint = new(stackalloc byte[] { 255, 0, 128 }) });
        Expect(Ask(Commands.Say, new Speech { Text = "Ossu! 押忍" }).Accepted);
        Until(() => lastSaid.Text.Is("Ossu! 押忍"));
    }

    // The engine's own physics would move the body. Here it slides along -X.
    private void MoveByPoses()
    {
        Expect(Ask(Commands.LetGo).Accepted);
        Until(() => own.Owned);
        var body = new OwnerPose(own);
        while (body.Position.X > -2)
        {
            body.Position.X = Math.Max(body.Position.X - 0.04, -2);
            client.SetPose(body);
            Frame();
            if (own.Cut != body.Cut) body = new OwnerPose(own); // the room has moved it
        }
        long rested = client.Status.Tick + client.Status.TickHz / 2;
        Until(() => client.Status.Tick >= rested);
        Expect(own.Cut == body.Cut && Math.Abs(own.Position.X + 2) < 0.01);

        body.Position.X = -100; // further than anyone could go
        client.SetPose(body);
        Until(() => own.Cut != body.Cut && correction.Contains("refused pose"));
        Expect(Math.Abs(own.Position.X + 2) < 0.02);
    }

    // Sends a command, and runs frames until its result. A predicted one is refused as late if this process has stalled.
    private Result<TReply> Ask<TPayload, TReply>(Command<TPayload, TReply> command, TPayload payload = default, long target = 0)
        where TPayload : unmanaged where TReply : unmanaged
    {
        Result<TReply> last = default;
        using var listening = client.OnResult(command, result => last = result);
        do
        {
            int ticket = client.Send(command, payload, target);
            Until(() => last.Ticket == ticket);
        } while (last.Refusal == Refusals.Late);
        return last;
    }

    // Runs frames until a condition holds, for half a minute at most.
    private void Until(Func<bool> holds, [CallerLineNumber] int line = 0)
    {
        for (int frames = 0; !holds(); Frame()) Expect(frames++ < 1800 && client.Status.State != State.Ended, line);
    }

    private void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"line {line} does not hold. {client.Ending}");
    }
}
