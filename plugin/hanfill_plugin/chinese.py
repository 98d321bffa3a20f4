"""The interface in Simplified Chinese, by English text."""

CHINESE = {
    # The menu
    "Fill Selected": "补全所选",
    "Fill Missing...": "补全缺字...",
    "Try Another Version": "换一个版本",
    "Check Selected": "检查所选",
    "Check All": "检查全部",
    "Select Flagged": "选中存疑字形",
    "Accept Selected": "接受所选",
    "Remove Unreviewed Glyphs...": "移除未审阅的字形...",
    "Refresh": "刷新",
    "Plan What to Draw...": "规划要画的字...",
    "Choose Donors...": "选择部件来源...",
    "Train on This Font...": "用本字体训练...",
    "Choose Model...": "选择模型...",
    # Planning
    "How many to plan:": "规划字数：",
    "Plan": "规划",
    "Planning": "正在规划",
    "Draw these next, best first ({count}):": "接下来请画这 {count} 个字，越靠前越有用：",
    "With this plan, {after:.0%} of the rest have a donor for every part; now {before:.0%}.": (
        "按此规划画完后，其余的字有 {after:.0%} 部件齐全；目前为 {before:.0%}。"
    ),
    "The whole plan, to copy:": "完整的规划（可复制）：",
    "Give a number above 0 and up to {most}, not “{given}”.": "请输入大于 0 且不超过 {most} 的数，而不是“{given}”。",
    # Donors
    "Write component=donor, as in 氵=江 木=林.\nDelete a rule to remove it.": (
        "请写成“部件=来源字”，如 氵=江 木=林。\n删去一条即可取消。"
    ),
    "Always take (pin):": "总是使用（指定）：",
    "Never take (ban):": "从不使用（禁用）：",
    "If a part has no donor:": "部件没有来源时：",
    "Invent it": "新绘",
    "Skip the glyph (donors only)": "跳过该字（只用已绘部件）",
    "Write a component, =, and one drawn character, as in 氵=江, not {word}": (
        "请写部件、等号和一个已绘的字，如 氵=江，而不是 {word}"
    ),
    "New glyphs will follow these rules. Refresh applies them to the unreviewed ones.": (
        "新字形将遵循这些规则。“刷新”可将其用于未审阅的字形。"
    ),
    "The font's pins and bans are damaged. Set them again with Choose Donors.": (
        "字体中的指定和禁用记录已损坏。请用“选择部件来源”重新设置。"
    ),
    "Refreshed: {count}.": "已刷新 {count} 个。",
    "Nothing to refresh.": "没有需要刷新的字形。",
    # Models and training
    "The model for {font}: a folder, or a file in it.\nLeave it empty for the default.": (
        "{font} 使用的模型：填写文件夹或其中的一个文件。\n留空则使用默认模型。"
    ),
    "Model:": "模型：",
    "Reading the model": "正在读取模型",
    "{font} now uses the model in {folder}": "{font} 现在使用的模型位于 {folder}",
    "{font} now uses the default model.": "{font} 现在使用默认模型。",
    "Learns from the drawn and accepted glyphs, in the background.": "在后台学习已绘和已接受的字形。",
    "Minutes:": "分钟数：",
    "Train": "训练",
    "Install and Train": "安装并训练",
    "Stop the Training": "停止训练",
    "Use the Model": "使用该模型",
    "Training needs PyTorch, which is downloaded once and takes about {size} of disk.": (
        "训练需要 PyTorch。只需下载一次，约占 {size} 磁盘空间。"
    ),
    "Pass install=True to install it.": "传入 install=True 即可安装。",
    "Training must be installed from {source}, which is gone. Run install.py again.": (
        "训练组件须从 {source} 安装，但该目录已不存在。请重新运行 install.py。"
    ),
    "The training has started, and goes on if you close the editor. You will be told how it ends.\n"
    "To see how far it is, or to stop it, choose this command again.": (
        "训练已开始，关闭编辑器也不会中断。结束时会通知你。\n再次选择此命令可查看进度或停止训练。"
    ),
    "The training cannot be started: {cause}.": "无法开始训练：{cause}。",
    "The training on {font} is still running.": "{font} 的训练仍在进行。",
    "The training on {font} ended at {time}.": "{font} 的训练已于 {time} 结束。",
    "Its model does better than the shipped one. Use it for that font?": "新模型优于自带模型。要用于该字体吗？",
    "It did no better than the shipped model. More minutes may help.": "结果并不优于自带模型。可以试试更长的时间。",
    "You stopped it.": "你停止了训练。",
    "PyTorch could not be installed: {cause}": "无法安装 PyTorch：{cause}",
    "It failed: {cause}": "训练失败：{cause}",
    "It was cut off, as by a restart of the computer.": "训练被意外中断，例如电脑重启。",
    "The font's model is unchanged. Details are in {log}": "该字体使用的模型没有改变。详情见 {log}",
    # Questions
    "OK": "确定",
    "Character set:": "字符集：",
    "Text:": "文本：",
    "None": "无",
    "Fill": "补全",
    "Agree and Fill": "同意并补全",
    "Remove": "移除",
    "Cancel": "取消",
    "Continue": "继续",
    "Continue to the End": "继续直到完成",
    "Stop": "停止",
    "You will not be asked again.": "此后不再询问。",
    "Remove all unreviewed generated glyphs ({count}) from the font? Those you have edited or accepted stay.": (
        "要从字体中移除全部未审阅的生成字形（{count} 个）吗？已修改或已接受的字形会保留。"
    ),
    "Only the master {master} will be filled. Masters filled separately do not interpolate, so a glyph "
    "that you have drawn in no master is set not to export until all its masters are compatible.": (
        "只补全母版 {master}。分别补全的母版无法插值，因此你未在任何母版中绘制的字形将设为不导出，直到各母版兼容。"
    ),
    # The engine's licence notices
    "Licence: the new glyphs derive from fonts under the SIL Open Font License, "
    "so by SIL's reading (OFL FAQ 1.25) a font that holds them is under the OFL too.": (
        "许可：新字形衍生自采用 SIL 开放字体许可证（OFL）的字体。\n"
        "按 SIL 的解释（OFL FAQ 1.25），含有这些字形的字体同样适用 OFL。"
    ),
    "Licence: the new glyphs derive only from this font and your source font, whose licences apply.": (
        "许可：新字形仅衍生自本字体和你指定的源字体，适用它们各自的许可证。"
    ),
    # Progress
    "Starting the engine": "正在启动引擎",
    "Reading the font": "正在读取字体",
    "Studying the drawn glyphs": "正在分析已绘字形",
    "Drawing glyphs": "正在生成字形",
    "Checking glyphs": "正在检查字形",
    "Accepting glyphs": "正在接受字形",
    "Removing glyphs": "正在移除字形",
    # Results
    "Inserted: {count}.": "已插入 {count} 个。",
    "Flagged, and waiting in the background until you accept them: {count}.": (
        "{count} 个存疑，已放入背景层，接受后才会导出。"
    ),
    "Passed: {passed}. Flagged: {flagged}.": "{passed} 个通过，{flagged} 个存疑。",
    "Flagged glyphs: {count}.": "存疑字形共 {count} 个。",
    "Accepted: {count}.": "已接受 {count} 个。",
    "Removed: {count}.": "已移除 {count} 个。",
    "Nothing to fill.": "没有可以补全的字。",
    "None of these characters is missing.": "这些字都不缺。",
    "Stopped. What was finished is kept.": "已停止。已完成的部分已保留。",
    "What was finished is kept.": "已完成的部分已保留。",
    "... and {count} more": "……另有 {count} 项",
    "Skipped {chars}: {reason}": "跳过 {chars}：{reason}",
    "its new version was flagged, so the old one stays": "新版本存疑，因此保留原来的",
    "no other good version was found": "没有找到其他合格的版本",
    "it has no closed contours in the foreground": "前景层没有闭合轮廓",
    "another glyph refers to it": "有其他字形引用了它",
    "it shares its glyph with other characters": "它与其他字符共用一个字形",
    "a glyph of its name exists, but lacks its code point": "已有同名字形，但没有这个码位",
    "FontForge has no cidmap that gives it a free CID in {ordering}": (
        "FontForge 没有可为它在 {ordering} 中分配空闲 CID 的 cidmap"
    ),
    # A glyph's comment
    "Generated: {parts}": "已生成：{parts}",
    "Accepted: {parts}": "已接受：{parts}",
    "Flagged: {reason}": "存疑：{reason}",
    "{part} from {donor}": "{part} 取自 {donor}",
    "{part} invented": "{part} 为新绘",
    ", ": "，",
    # Failures
    "Open a font first.": "请先打开一个字体。",
    "Select some Han characters first.": "请先选中一些汉字。",
    "Select some generated or flagged glyphs first.": "请先选中一些生成的或存疑的字形。",
    "Select a generated glyph that you have not edited or accepted.": "请选中一个尚未修改或接受的生成字形。",
    "Choose a character set, or give a text with Han characters in it.": "请选择一个字符集，或输入含有汉字的文本。",
    "There is no Han glyph to check.": "没有可以检查的汉字字形。",
    "The font would have {count} glyphs, and cannot be exported with over 65,535. Fill fewer.": (
        "补全后字体将有 {count} 个字形，超过 65,535 个便无法导出。请少补一些。"
    ),
    "hanfill works on outline fonts, not on Type 3 or stroked ones.": (
        "hanfill 只支持轮廓字体，不支持 Type 3 字体或描边字体。"
    ),
    "Turn off Encoding > Compact first: a CID-keyed font must show all its slots.": (
        "请先关闭编码菜单中的紧凑显示（Compact）：CID 字体必须显示全部位置。"
    ),
    "A newer hanfill has marked this font. Upgrade hanfill to work on it.": (
        "此字体带有较新版本 hanfill 的标记。请先升级 hanfill。"
    ),
    "Another hanfill command is still running.": "另一个 hanfill 命令仍在运行。",
    "hanfill has a bug. Please report this:": "hanfill 出错了。请报告以下信息：",
    "The engine is not installed. Run install.py, then try again.": "引擎尚未安装。请运行 install.py 后重试。",
    "The engine cannot be started: {cause}.": "无法启动引擎：{cause}。",
    "The engine has crashed: {cause}": "引擎已崩溃：{cause}",
    "exit status {status}": "退出状态 {status}",
    "The engine does not match the menus: {cause}.": "引擎与菜单不匹配：{cause}。",
    "The engine did not answer for {seconds:g} seconds, and was ended.": "引擎 {seconds:g} 秒没有响应，已被终止。",
    "Try again. If it keeps happening, run install.py again and restart the editor. Details are in {log}": (
        "请重试。如果问题反复出现，请重新运行 install.py 并重启编辑器。详情见 {log}"
    ),
    "Cannot read {path}: {cause}. Correct or delete that file.": "无法读取 {path}：{cause}。请修正或删除该文件。",
    "Cannot write {path}: {cause}": "无法写入 {path}：{cause}",
    "another version of hanfill wrote it": "它由其他版本的 hanfill 写入",
    "the value of {name} has the wrong type": "{name} 的值类型不对",
}
