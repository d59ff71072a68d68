#nullable enable
using System;
using System.Collections.Generic;
using static Gait.Native;

namespace Gait
{
    public sealed partial class Client
    {
        private delegate void Listener(int index, in NativeNotice notice);

        private readonly Dictionary<long, Listener?> listeners = new();
        private int told, levelRead, levelTold;
        private bool updating;

        /// <summary>The first frame on a level, the first level too. It comes before that frame's other listeners.</summary>
        public event Action<Level>? LevelEntered;
        /// <summary>An entity has come into view. All its traits can be read by then.</summary>
        public event Action<long>? Spawned;
        public event Action<long>? Despawned;
        /// <summary>A prediction was wrong by so many metres, for the reason given. Listening makes a string for each.</summary>
        public event Action<double, string>? Corrected;

        /// <summary>Hears an event, or an effect and the entity that it is on. Dispose of the result to stop.</summary>
        public IDisposable Listen<T>(Event<T> what, Action<long, T> heard) where T : unmanaged =>
            Add(NoticeKind.Event, what, (int index, in NativeNotice notice) => heard(notice.Entity, ValueOf<T>(index)));

        /// <summary>Hears an event or an effect with where it came from. It leaves out any that has no place.</summary>
        public IDisposable Hear<T>(Event<T> what, Action<Sound, T> heard) where T : unmanaged =>
            Add(NoticeKind.Event, what, (int index, in NativeNotice notice) =>
            {
                if (notice.Placed != 0) heard(new Sound(notice.Entity, notice.Position, notice.Cell), ValueOf<T>(index));
            });

        /// <summary>Hears each new value of a trait on any entity, and null when the entity loses it.</summary>
        public IDisposable Watch<T>(Trait<T> trait, Action<long, T?> changed) where T : unmanaged =>
            Add(NoticeKind.Changed, trait, (int index, in NativeNotice notice) =>
                changed(notice.Entity, notice.Kind == NoticeKind.Changed ? ValueOf<T>(index) : (T?)null));

        /// <summary>Hears the result of every use of a command.</summary>
        public IDisposable OnResult<TPayload, TReply>(Command<TPayload, TReply> command, Action<Result<TReply>> done)
            where TPayload : unmanaged where TReply : unmanaged =>
            Add(NoticeKind.Accepted, command, (int index, in NativeNotice notice) =>
                done(new Result<TReply>(notice.Ticket, notice.Refusal, notice.Kind == NoticeKind.Accepted ? ValueOf<TReply>(index) : default)));

        /// <summary>
        /// Steps, sends and receives, and then calls the listeners. Call it once a frame: it never waits.
        /// If a listener throws, the next call first tells the rest of what happened.
        /// </summary>
        public void Update()
        {
            if (updating) throw new InvalidOperationException("A listener may not call Update.");
            updating = true;
            try
            {
                int open = Handle;
                Tell();
                if (handle == 0) return;
                Check(gait_update(open, ref Memory(ref status), Size<Status>()));
                (updates, told) = (updates + 1, 0);
                if (levelRead != status.Level) (Level, levelRead) = (new Level(this, Handle), status.Level);
                Tell();
            }
            finally
            {
                updating = false;
            }
        }

        private void Tell()
        {
            RemoveChunks();
            if (levelTold != levelRead)
            {
                levelTold = levelRead;
                LevelEntered?.Invoke(Level!);
            }
            AddChunks();
            // A listener may dispose of the client.
            while (handle != 0 && told < notices.At(updates).Length)
            {
                int index = told++;
                ref readonly NativeNotice notice = ref notices[index];
                if (notice.Kind == NoticeKind.Spawned) Spawned?.Invoke(notice.Entity);
                else if (notice.Kind == NoticeKind.Despawned) Despawned?.Invoke(notice.Entity);
                else if (notice.Kind == NoticeKind.Corrected) Corrected?.Invoke(notice.Error, Read(Text.Correction, index));
                else if (listeners.TryGetValue(Key(notice.Kind, notice.Id), out var listener)) listener?.Invoke(index, notice);
            }
        }

        private T ValueOf<T>(int index) where T : unmanaged
        {
            T value = default;
            Check(gait_notice_value(Handle, index, ref Memory(ref value), Size<T>()));
            return value;
        }

        private static long Key(NoticeKind kind, int id) =>
            (long)(kind switch { NoticeKind.Removed => NoticeKind.Changed, NoticeKind.Refused => NoticeKind.Accepted, _ => kind }) << 32 | (uint)id;

        private IDisposable Add(NoticeKind kind, Declaration what, Listener listener)
        {
            if (what.ToString() == "")
                throw new GaitException(ErrorCode.Id, "The library's game has no such declaration. If the game has changed, run \"library\" again for its types.");
            long key = Key(kind, what.Id);
            Listener whileOpen = (int index, in NativeNotice notice) =>
            {
                if (handle != 0) listener(index, notice);
            };
            listeners.TryGetValue(key, out var earlier);
            listeners[key] = earlier + whileOpen;
            return new Subscription(() => listeners[key] -= whileOpen);
        }

        private sealed class Subscription : IDisposable
        {
            private readonly Action stop;

            public Subscription(Action stop) => this.stop = stop;

            public void Dispose() => stop();
        }
    }
}
