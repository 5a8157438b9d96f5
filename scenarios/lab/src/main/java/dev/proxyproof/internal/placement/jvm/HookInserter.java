package dev.proxyproof.internal.placement.jvm;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes one patch's call to the {@link Hook} into one method. It adds no local variable. */
final class HookInserter extends MethodVisitor {
  private static final String OBJECT = "java/lang/Object";
  private static final String INTEGER = "java/lang/Integer";

  private final Patch patch;
  private final int index;
  private final boolean hasThis;
  private final boolean constructor;
  private final Type method;

  HookInserter(
      MethodVisitor next, Patch patch, int index, boolean hasThis, String name, String descriptor) {
    super(Opcodes.ASM9, next);
    this.patch = patch;
    this.index = index;
    this.hasThis = hasThis;
    constructor = name.equals("<init>");
    method = Type.getMethodType(descriptor);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (patch.kind() == Patch.Kind.BEFORE) {
      packArguments();
      mv.visitInsn(Opcodes.DUP);
      callHook();
      mv.visitInsn(Opcodes.POP);
      forEachArgument(this::unpack);
      mv.visitInsn(Opcodes.POP);
    } else if (patch.kind() == Patch.Kind.INSTEAD) {
      packArguments();
      callHook();
      returnUnlessNull();
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (patch.kind() == Patch.Kind.RESULT && opcode == Opcodes.ARETURN) {
      filter(method.getReturnType());
    } else if (patch.kind() == Patch.Kind.BUILT && opcode == Opcodes.RETURN) {
      newArray(1);
      pack(Type.getObjectType(OBJECT), 0, 0);
      callHook();
      mv.visitInsn(Opcodes.POP);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (patch.kind() == Patch.Kind.READ
        && opcode == Opcodes.GETSTATIC
        && patch.isAt(name, descriptor)) {
      filter(Type.getType(descriptor));
    }
  }

  /** Leaves an array of the receiver and the arguments on the stack. */
  private void packArguments() {
    newArray(method.getArgumentCount() + 1);
    if (hasThis && !constructor) {
      pack(Type.getObjectType(OBJECT), 0, 0);
    }
    forEachArgument(this::pack);
  }

  @FunctionalInterface
  private interface Argument {
    void visit(Type type, int position, int slot);
  }

  /** Only ints, the JDK's own types and arrays of those are passed: no advice needs more. */
  private void forEachArgument(Argument visitor) {
    int slot = hasThis ? 1 : 0;
    int position = 1;
    for (Type type : method.getArgumentTypes()) {
      String descriptor = type.getDescriptor();
      if (type.getSort() == Type.INT
          || descriptor.startsWith("Ljava/")
          || descriptor.startsWith("[Ljava/")) {
        visitor.visit(type, position, slot);
      }
      slot += type.getSize();
      position++;
    }
  }

  private void pack(Type type, int position, int slot) {
    mv.visitInsn(Opcodes.DUP);
    push(position);
    mv.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
    if (type.getSort() == Type.INT) {
      box();
    }
    mv.visitInsn(Opcodes.AASTORE);
  }

  private void unpack(Type type, int position, int slot) {
    mv.visitInsn(Opcodes.DUP);
    push(position);
    mv.visitInsn(Opcodes.AALOAD);
    cast(type);
    mv.visitVarInsn(type.getOpcode(Opcodes.ISTORE), slot);
  }

  /** Passes the value on the stack through the hook. */
  private void filter(Type type) {
    newArray(2);
    mv.visitInsn(Opcodes.DUP_X1);
    mv.visitInsn(Opcodes.SWAP);
    push(1);
    mv.visitInsn(Opcodes.SWAP);
    mv.visitInsn(Opcodes.AASTORE);
    mv.visitInsn(Opcodes.DUP);
    callHook();
    mv.visitInsn(Opcodes.POP);
    push(1);
    mv.visitInsn(Opcodes.AALOAD);
    cast(type);
  }

  private void returnUnlessNull() {
    Label proceed = new Label();
    mv.visitInsn(Opcodes.DUP);
    mv.visitJumpInsn(Opcodes.IFNULL, proceed);
    cast(method.getReturnType());
    mv.visitInsn(method.getReturnType().getOpcode(Opcodes.IRETURN));
    mv.visitLabel(proceed);
    mv.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT});
    mv.visitInsn(Opcodes.POP);
  }

  /** Replaces the array on the stack with the hook's answer. */
  private void callHook() {
    mv.visitFieldInsn(Opcodes.GETSTATIC, Hook.CLASS, Hook.FIELD, "L" + Hook.TYPE + ";");
    mv.visitInsn(Opcodes.SWAP);
    push(index);
    box();
    mv.visitInsn(Opcodes.SWAP);
    String apply = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
    mv.visitMethodInsn(Opcodes.INVOKEINTERFACE, Hook.TYPE, "apply", apply, true);
  }

  private void cast(Type type) {
    if (type.getSort() == Type.INT) {
      unbox(INTEGER, "intValue", "()I");
    } else if (type.getSort() == Type.BOOLEAN) {
      unbox("java/lang/Boolean", "booleanValue", "()Z");
    } else {
      mv.visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
    }
  }

  private void unbox(String box, String name, String descriptor) {
    mv.visitTypeInsn(Opcodes.CHECKCAST, box);
    mv.visitMethodInsn(Opcodes.INVOKEVIRTUAL, box, name, descriptor, false);
  }

  private void box() {
    mv.visitMethodInsn(Opcodes.INVOKESTATIC, INTEGER, "valueOf", "(I)Ljava/lang/Integer;", false);
  }

  private void newArray(int length) {
    push(length);
    mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
  }

  private void push(int value) {
    mv.visitIntInsn(Opcodes.SIPUSH, value);
  }
}
