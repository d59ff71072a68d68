#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Gait.Native;

namespace Gait
{
    /// <summary>
    /// One player's connection to a room. Use it from one thread at a time. All that it shows, spans too, is as of the last
    /// <see cref="Update"/>. Only strings, a new level or chunk, a new listener and a list that is longer than ever before allocate.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        /// <summary>The entity that has the room's own traits.</summary>
        public const long TheRoom = 1;

        private readonly NativeList<Character> others;
        private readonly NativeList<Placement> platforms;
        private readonly NativeList<BodyRotation> platformRotations;
        private readonly NativeList<Flight> flights;
        private readonly NativeList<DrawnBody> bodies;
        private readonly NativeList<SolidChange> solidChanges;
        private readonly NativeList<int> removedParts;
        private readonly NativeList<long> hidden;
        private readonly NativeList<Vec3> path;
        private readonly NativeList<NativeNotice> notices;
        private readonly Dictionary<int, NativeList<long>> entities = new();
        private int handle;
        private long updates;
        private Status status;

        private Client(int handle)
        {
            this.handle = handle;
            others = new((ref byte items, int capacity, int size) => gait_others(Handle, ref items, capacity, size));
            hidden = new((ref byte items, int capacity, int size) => gait_hidden(Handle, ref items, capacity));
            platforms = new((ref byte items, int capacity, int size) => gait_platforms(Handle, ref items, capacity));
            platformRotations = new((ref byte items, int capacity, int size) => gait_platform_rotations(Handle, ref items, capacity));
            flights = new((ref byte items, int capacity, int size) => gait_flights(Handle, ref items, capacity, size));
            bodies = new((ref byte items, int capacity, int size) => gait_bodies(Handle, ref items, capacity, size));
            solidChanges = new((ref byte items, int capacity, int size) => gait_solid_changes(Handle, ref items, capacity, size));
            removedParts = new((ref byte items, int capacity, int size) => gait_removed_parts(Handle, ref items, capacity));
            path = new((ref byte items, int capacity, int size) => gait_path(Handle, ref items, capacity));
            notices = new((ref byte items, int capacity, int size) => gait_notices(Handle, ref items, capacity, size));
        }

        ~Client() => gait_leave(handle);

        /// <summary>Starts to join, and returns at once. Listeners added before the first update miss nothing.</summary>
        /// <param name="server">Such as "http://127.0.0.1:8080".</param>
        /// <param name="options">Null joins the main room as a guest.</param>
        public static Client Join(string server, JoinOptions? options = null)
        {
            if (gait_abi_version() < AbiVersion) throw new NotSupportedException("The game's library is older than this binding. Write both with \"gait library\".");
            options ??= new JoinOptions();
            static IntPtr Copy(string? text) => text == null ? IntPtr.Zero : Marshal.StringToCoTaskMemUTF8(text);
            var native = new NativeOptions
            {
                Server = Copy(server), Room = Copy(options.Room), Token = Copy(options.Token), Transport = Copy(options.Transport), Seat = Copy(options.Seat),
                Timeout = options.Timeout.TotalSeconds, InputDelay = options.InputDelay.TotalSeconds,
                ViewDistance = options.ViewDistance, Cache = Copy(options.Cache),
                Flags = (options.OwnPhysics ? JoinFlags.OwnPhysics : 0) | (options.Thin ? JoinFlags.Thin : 0) | (options.Spectator ? JoinFlags.Spectator : 0),
            };
            int joining = gait_join(ref Memory(ref native), Size<NativeOptions>());
            foreach (IntPtr text in new[] { native.Server, native.Room, native.Token, native.Transport, native.Seat, native.Cache }) Marshal.FreeCoTaskMem(text);
            return new Client(Check(joining));
        }

        /// <summary>After <see cref="Reason.Transferred"/>, starts to join the next room. Listeners stay, and the old room's entities despawn.</summary>
        public void Follow() => Check(gait_follow(Handle));

        /// <summary>Leaves the room. The goodbye, which frees the seat, goes out in the background.</summary>
        public void Dispose()
        {
            if (handle != 0) gait_leave(handle);
            handle = 0;
            GC.SuppressFinalize(this);
        }

        /// <summary>Waits for the goodbyes of disposed clients, as before a process exits. Returns whether all are out.</summary>
        public static bool Drain(TimeSpan patience) => Check(gait_drain(patience.TotalSeconds)) != 0;

        public ref readonly Status Status => ref status;
        /// <summary>Null until the client has joined.</summary>
        public Level? Level { get; private set; }
        /// <summary>Why the stay ended, for people.</summary>
        public string Ending => Read(Text.Ending);
        public string Room => Read(Text.Room);
        public string Transport => Read(Text.Transport);
        /// <summary>For <see cref="JoinOptions.Seat"/>. Keep it as a password.</summary>
        public string Seat => Read(Text.Seat);

        /// <summary>Other players, NPCs and props, in order of entity.</summary>
        public ReadOnlySpan<Character> Others => others.At(updates);
        /// <summary>The characters that the room is hiding behind walls. They are not among the others, but their traits can be read.</summary>
        public ReadOnlySpan<long> Hidden => hidden.At(updates);
        /// <summary>Where to draw each of the level's platforms.</summary>
        public ReadOnlySpan<Placement> Platforms => platforms.At(updates);
        /// <summary>The whole rotation of each. Unlike the yaw, it includes any tilt.</summary>
        public ReadOnlySpan<BodyRotation> PlatformRotations => platformRotations.At(updates);
        public ReadOnlySpan<Flight> Flights => flights.At(updates);
        /// <summary>The points yet to be walked to, after the command MoveTo.</summary>
        public ReadOnlySpan<Vec3> Path => path.At(updates);
        /// <summary>All the entities in view, in order.</summary>
        public ReadOnlySpan<long> Entities => EntitiesWith(0);

        /// <summary>The entities in view that have a trait, in order.</summary>
        public ReadOnlySpan<long> With<T>(Trait<T> trait) where T : unmanaged => EntitiesWith(trait.Id);

        /// <summary>The player's character, unless there is none yet.</summary>
        public bool TryGetOwn(out Character own)
        {
            own = default;
            return Check(gait_own(Handle, ref Memory(ref own), Size<Character>())) != 0;
        }

        /// <summary>Reads a trait, unless the player sees none on that entity.</summary>
        public bool TryGet<T>(Trait<T> trait, long entity, out T value) where T : unmanaged
        {
            value = default;
            return Check(gait_get(Handle, trait.Id, entity, ref Memory(ref value), Size<T>())) != 0;
        }

        /// <summary>Finds the first character, body or wall, as drawn. If there is none, the point is the end of the ray.</summary>
        public bool Ray(Vec3 from, Vec3 direction, double reach, out Hit hit)
        {
            hit = default;
            return Check(gait_ray(Handle, ref Memory(ref from), ref Memory(ref direction), reach, ref Memory(ref hit))) != 0;
        }

        /// <summary>The same, and the part of a rig that it met, or default.</summary>
        public bool Ray(Vec3 from, Vec3 direction, double reach, out Hit hit, out Symbol part)
        {
            (hit, part) = (default, default);
            return Check(gait_ray_part(Handle, ref Memory(ref from), ref Memory(ref direction), reach, ref Memory(ref hit), ref Memory(ref part))) != 0;
        }

        /// <summary>Says what the player holds from now on. Until the client has joined, it is ignored.</summary>
        public void SetInput(MoveInput input) => Check(gait_set_input(Handle, ref Memory(ref input), Size<MoveInput>()));

        /// <summary>Sets how long input waits to take effect, up to 100 ms. Others are then predicted less far ahead, with smaller errors.</summary>
        public void SetInputDelay(TimeSpan delay) => Check(gait_set_input_delay(Handle, delay.TotalSeconds));

        /// <summary>Moves a character that is <see cref="Character.Owned"/>.</summary>
        public void SetPose(OwnerPose pose) => Check(gait_set_pose(Handle, ref Memory(ref pose), Size<OwnerPose>()));

        public void Set<T>(OwnerTrait<T> trait, T value) where T : unmanaged => Check(gait_set(Handle, trait.Id, ref Memory(ref value), Size<T>()));

        public void Set<T>(Controls<T> controls, T value) where T : unmanaged => Check(gait_set(Handle, controls.Id, ref Memory(ref value), Size<T>()));

        /// <summary>Sends a command, to a target if it takes one. Returns the ticket that its one result will have.</summary>
        public int Send<TPayload, TReply>(Command<TPayload, TReply> command, TPayload payload, long target = 0)
            where TPayload : unmanaged where TReply : unmanaged =>
            Check(gait_send(Handle, command.Id, target, ref Memory(ref payload), Size<TPayload>()));

        /// <summary>Sends a command that has no payload.</summary>
        public int Send<TReply>(Command<None, TReply> command, long target = 0) where TReply : unmanaged => Send(command, default(None), target);

        private int Handle => handle != 0 ? handle : throw new ObjectDisposedException(nameof(Client));

        private ReadOnlySpan<long> EntitiesWith(int trait) => (entities.TryGetValue(trait, out var list) ? list : ListEntities(trait)).At(updates);

        // A method of its own, since a closure is allocated on entry to the method that has it.
        private NativeList<long> ListEntities(int trait) =>
            entities[trait] = new((ref byte items, int capacity, int size) => gait_entities(Handle, trait, ref items, capacity));

        internal string Read(Text what, int index = 0) =>
            Inline.GetText(NativeList<byte>.Once((ref byte text, int capacity, int size) => gait_text(Handle, (int)what, index, ref text, capacity)));
    }
}
