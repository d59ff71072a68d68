using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Gait;

// What the binding offers, one fact a line.
internal static class Surface
{
    private const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    // Of the generated types, one of each sort stands for the rest.
    private static readonly string[] Generated = { "Bag", "Bytes3", "Commands", "Controls", "Events", "ItemArray3", "Projectiles", "Refusals", "Text12", "Traits" };

    public static void PrintApi()
    {
        foreach (Type type in typeof(Client).Assembly.GetExportedTypes().Where(t => t.Namespace == "Gait" || Generated.Contains(t.Name)).OrderBy(t => t.FullName))
        {
            string sort = type.IsEnum ? "enum" : type.IsValueType ? "struct" : type.IsSealed ? "sealed class" : "class";
            Console.WriteLine($"{Name(type)}: {sort} of {Name(type.IsEnum ? type.GetEnumUnderlyingType() : type.BaseType)}");
            foreach (Type face in type.IsEnum ? Type.EmptyTypes : type.GetInterfaces()) Console.WriteLine($"{Name(type)}: is {Name(face)}");
            foreach (string member in type.GetMembers(Declared).Select(Describe).Where(m => m != null).Order()) Console.WriteLine($"{Name(type)}: {member}");
        }
    }

    private static string Describe(MemberInfo member) => member switch
    {
        FieldInfo { IsSpecialName: true } => null,
        FieldInfo { IsLiteral: true } f => $"{f.Name} = {f.GetRawConstantValue()}",
        FieldInfo f => $"{(f.IsStatic ? "static " : "")}{(f.IsInitOnly ? "readonly " : "")}{Name(f.FieldType)} {f.Name}",
        MethodBase m => $"{(m.IsStatic ? "static " : "")}{(m is MethodInfo i ? Name(i.ReturnType) + " " : "")}{m.Name}({string.Join(", ", m.GetParameters().Select(Describe))})",
        _ => null, // Properties and events show as their methods.
    };

    private static string Describe(ParameterInfo p) => $"{(p.IsOut ? "out " : "")}{Name(p.ParameterType)} {p.Name}{(p.HasDefaultValue ? $" = {p.DefaultValue ?? "null"}" : "")}";

    private static string Name(Type type) => System.Text.RegularExpressions.Regex.Replace(type.ToString(), @"System\.(Collections\.Generic\.)?|Gait\.(Games\.)?|`\d", "");

    // In the words of the header's facts.
    public static void PrintLayouts()
    {
        var structs = "Vec3 Placement Triangle Aim Hit Status Character Flight DrawnBody=body BodyRotation=quat NativePart=part NativePiece=piece SolidChange=solid MoveInput=input OwnerPose=pose NativeOptions=options NativeNotice=notice NativeMarker=marker NativeTile=tile";
        foreach (string[] names in structs.Split(' ').Select(pair => pair.Split('=')))
        {
            Type type = Find(names[0]);
            // The library is handed the managed memory, whose size must be the marshalled one for those offsets to be its own.
            Checks.Expect((int)typeof(Unsafe).GetMethod(nameof(Unsafe.SizeOf)).MakeGenericMethod(type).Invoke(null, null) == Marshal.SizeOf(type));
            Console.WriteLine($"gait_{names[^1]} ends at {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
                Console.WriteLine($"gait_{names[^1]} has {field.Name} at {Marshal.OffsetOf(type, field.Name)}");
        }
        foreach (string[] names in "State= Kind= Locomotion= Buttons= NoticeKind= JoinFlags= DrawnFlags= BodyForm= Reason=reason ErrorCode=error Text=text".Split(' ').Select(pair => pair.Split('=')))
        {
            foreach (object value in Enum.GetValues(Find(names[0])))
                if (value.ToString() != "None") Console.WriteLine($"gait_{names[1]}_{value} is {value:d}");
        }
    }

    private static Type Find(string name) => typeof(Client).Assembly.GetType("Gait." + name, throwOnError: true);
}
